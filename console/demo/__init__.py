"""Fern & Kettle, a made-up tea shop with which to try Handoff. Its people and orders are fictional."""
