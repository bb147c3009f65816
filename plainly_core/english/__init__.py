"""English text: tokens, sentences, word lists and facts."""
