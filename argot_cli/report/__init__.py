"""Measures, gates and views of attack records."""
