"""Running commands: jobs, resuming, processes, devices and the hub."""
