"""The deck of a class, its polls and their votes."""
