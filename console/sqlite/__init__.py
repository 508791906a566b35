"""SQLite, with writers in one process taking turns."""
