"""The inbox: lists of tickets, the open conversation, and the customer beside it."""
