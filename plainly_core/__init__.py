"""Common ground for the other packages. Internal: nothing here is public API.

Every module but `sibling` and `complexity.cnn` imports with NumPy alone; heavier libraries load when first used.
"""

__all__: list[str] = []
