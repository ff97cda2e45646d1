"""The work behind each call, as it runs in a worker process."""
