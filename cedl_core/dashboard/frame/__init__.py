"""What surrounds every page: the bar of pages, the sidebar and the state of the run."""
