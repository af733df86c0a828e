"""New event types from a few examples."""
