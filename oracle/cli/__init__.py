"""The `oracle` command: its subcommands, their arguments, and its use of files and the terminal."""
