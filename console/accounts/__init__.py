"""Signing in, joining and looking after one's own account. django-allauth does the passwords and codes."""
