"""Conversations, tickets, approvals and the rules around them."""
