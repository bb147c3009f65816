"""Parallel and levelled corpora: reading, filtering, preparing and downloading."""
