"""Measure and harden Chinese text classifiers against disguises that people still read."""

__version__ = "0.1.0"
