"""Requests to place or change an order. This specialist only proposes: staff decide."""

from agents.specialists.changes.specialist import OrderChanges

__all__ = ["OrderChanges"]
