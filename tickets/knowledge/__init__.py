"""The shop's help articles, and the questions that none of them answers."""
