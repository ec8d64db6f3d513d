"""How good a clustering is, and how it changes with its settings."""
