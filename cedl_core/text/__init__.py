"""Texts to numbers: words, candidate phrases, tf-idf and embeddings."""
