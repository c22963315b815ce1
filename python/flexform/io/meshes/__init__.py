"""Meshes and point clouds from files, with a module for each format."""
