"""What the assistant offers staff. It reads messages and records, never notes, and says nothing to the customer."""
