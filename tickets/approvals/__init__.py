"""A request from proposal to result. An approval is a checked transaction: agents propose, people decide."""
