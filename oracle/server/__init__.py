"""The gRPC server and its workers."""
