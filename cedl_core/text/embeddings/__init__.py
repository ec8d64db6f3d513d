"""Embeddings: from a sentence encoder, or projected from a text's words."""
