"""The owner's Settings area."""
