"""The programs that fit the constants."""
