"""Our speed beside that of a peer, on the same input in the same run. `make bench` runs them all."""
