"""A batch of concepts sent over streams to one or more replicas, with nothing lost or repeated."""
