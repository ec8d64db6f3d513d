"""What a user can do to a run, and the clustering that results."""
