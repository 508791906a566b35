"""Every way in: settings, commands, pages, chat and API."""
