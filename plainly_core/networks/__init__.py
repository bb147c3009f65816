"""Pretrained networks: their weights, low-rank updates and 8-bit arithmetic. These modules import torch."""
