"""Results on disk. Every file is written atomically."""
