"""The reports page and its export."""
