"""What customers, the assistant and staff say to each other."""
