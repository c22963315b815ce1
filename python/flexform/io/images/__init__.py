"""From pixels to outlines."""
