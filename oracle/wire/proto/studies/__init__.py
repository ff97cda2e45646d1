"""The options and results of `explain`, `learn` and `teach` as protobuf messages."""
