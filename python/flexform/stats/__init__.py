"""Statistical tests and models."""
