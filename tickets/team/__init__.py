"""Staff accounts: who has one, and in which role."""
