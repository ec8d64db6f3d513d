"""The pieces of the How it works page."""
