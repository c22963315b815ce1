"""Nearest-shape search, re-ranking and retrieval scores."""
