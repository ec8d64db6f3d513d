"""Genetic co-clustering of documents and words (Balbi, Miele and Scepi)."""
