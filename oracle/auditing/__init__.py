"""`audit`: checking any result against its concept, and saying which of its claims were not checked."""
