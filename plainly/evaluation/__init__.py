"""Comparing systems: automatic scores, their significance, reports, and human ratings."""
