"""What every method and edit shares to label a cluster."""
