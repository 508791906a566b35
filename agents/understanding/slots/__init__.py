"""Read slots from a customer's English or Chinese message: pure functions over plain data, one module a slot."""
