"""Coding a study. A coded run's clusters are its codes, and the rows placed by hand teach it."""
