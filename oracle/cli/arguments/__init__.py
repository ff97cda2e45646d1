"""The groups of arguments that several subcommands share."""
