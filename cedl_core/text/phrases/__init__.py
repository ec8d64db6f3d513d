"""Phrases: their variants, where they occur, and which are candidates for a label."""
