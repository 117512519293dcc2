"""The heads as torch modules, which learn. models/heads drafts with the weights that they store."""
