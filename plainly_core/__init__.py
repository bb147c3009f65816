"""Common ground for the other packages. Internal: nothing here is public API.

All but `networks`, `method.sibling` and `complexity.cnn` import with NumPy alone; heavier libraries load on first use.
"""

__all__: list[str] = []
