"""For Sockeye 1.18, on MXNet: the stack of the paper. Nothing here may import torch."""
