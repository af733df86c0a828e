"""From a user's files to tables: reading, filtering, and writing a data set that can resume."""
