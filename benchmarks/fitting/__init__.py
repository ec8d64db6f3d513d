"""What `benchmarks.fit` tries, and how it scores each try."""
