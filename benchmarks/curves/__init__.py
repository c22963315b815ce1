"""How well the methods for curves work, on real data."""
