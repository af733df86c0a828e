"""What `spacy train` needs besides the components."""
