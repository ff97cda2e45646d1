"""The worker processes of local jobs and of the server, and the order in which jobs get one."""
