"""A shop's own data. `formats` turns files into `records`, and `writer` stores records wherever they came from."""
