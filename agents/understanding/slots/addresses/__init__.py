"""Delivery addresses, and changes of recipient or phone."""

from .address import Address
from .reading import address_spans, find_address

__all__ = ["Address", "address_spans", "find_address"]
