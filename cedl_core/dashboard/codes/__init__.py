"""The Codes page: starting, the codebook, review and the accuracy check."""
