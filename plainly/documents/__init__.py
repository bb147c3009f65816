"""Finding the prose in a document, and writing edits back."""
