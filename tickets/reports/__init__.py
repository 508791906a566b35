"""Figures about a period, each aggregated in SQL from rows that an index finds by date."""
