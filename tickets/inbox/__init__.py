"""Staff's side of conversations: tickets, replies, notes, lists and search."""
