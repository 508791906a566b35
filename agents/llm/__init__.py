"""The optional language model. It is given no tools and no authority, and what it writes is checked."""
