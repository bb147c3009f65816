"""Reporting on text without changing it: what is hard to read, and what a rewrite changed."""
