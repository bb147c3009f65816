"""Reasons to reject a candidate: exact rules, entailment and the critic."""

from pathlib import Path

CRITIC = Path(__file__).with_name("models") / "critic.safetensors"
