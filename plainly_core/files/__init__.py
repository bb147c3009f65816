"""Reading and writing files: text, tables, limits and safe writing."""
