"""Text simplification as tree labelling (Bingel and Søgaard 2016). Internal: use it through `plainly`."""

__all__: list[str] = []
