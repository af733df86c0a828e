"""Speed and memory, against other pipelines. docs/speed.md has the command."""
