"""Other libraries and methods to compare with. Each imports its library on first use."""
