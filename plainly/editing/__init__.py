"""From proposed edits to the ones that are made."""
