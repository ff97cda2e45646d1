"""The command line: a module per command, and rendering for people."""
