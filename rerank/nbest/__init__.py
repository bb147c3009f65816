"""Reading n-best lists."""
