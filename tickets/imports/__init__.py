"""Imports as the desk runs them: paced, audited, and with waiting requests looked at again."""
