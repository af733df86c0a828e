"""Making a Doc's links agree with each other, and the timeline that follows."""
