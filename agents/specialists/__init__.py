"""The specialists that answer customers. `HANDOFF_SPECIALISTS` lists those in use."""

from agents.specialists.base import Outcome, Specialist, Step, offer, specialist_for, specialists

__all__ = ["Outcome", "Specialist", "Step", "offer", "specialist_for", "specialists"]
