"""Curves: their representation as motions, and the metrics on it."""
