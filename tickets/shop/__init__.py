"""The shop: catalogue, customers, orders and their money."""
