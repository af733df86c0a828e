"""The files of annotation tools, to learn from and to correct predictions in."""
