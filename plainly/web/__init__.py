"""The HTML pages and other reports."""
