"""The server's worker processes, and the order in which jobs get one."""
