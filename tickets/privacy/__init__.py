"""What the desk holds about a customer: giving it to them, erasing it, and not keeping it for ever."""
