"""The `eventx` command."""
