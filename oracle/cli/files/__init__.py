"""Files that the subcommands read or write besides concepts, and the checks that protect them."""
