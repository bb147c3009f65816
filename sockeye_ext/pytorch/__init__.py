"""For Sockeye 3, on PyTorch."""
