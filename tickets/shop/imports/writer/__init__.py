"""The one way in for products and orders that live in another shop.

Each function takes a batch and owns its transaction. With `save=False` it only adds to the summary what it would do.
"""

from tickets.shop.imports.writer.lines import link_lines
from tickets.shop.imports.writer.orders import write_orders
from tickets.shop.imports.writer.products import Listing, write_products

__all__ = ["Listing", "link_lines", "write_orders", "write_products"]
