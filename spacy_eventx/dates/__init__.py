"""When events happen: English time expressions, their values, and the events that they date."""
