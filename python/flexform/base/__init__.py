"""What every layer shares: protocols, Collection, errors, execution, checks and atomic files."""
