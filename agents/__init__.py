"""The graphs that answer customers and carry approvals through."""
