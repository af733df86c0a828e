"""What the models know besides the text: topic words, a lexicon and common sense."""
