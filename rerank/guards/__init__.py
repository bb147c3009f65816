"""Reasons to reject a candidate: exact rules, entailment and the critic."""
