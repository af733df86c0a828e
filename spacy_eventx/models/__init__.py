"""Thinc architectures, and beside them the torch modules that they wrap."""
