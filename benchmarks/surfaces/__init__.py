"""How well the methods for surfaces work, on real data."""
