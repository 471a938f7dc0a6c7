"""Restoring disguised text, and training classifiers."""
