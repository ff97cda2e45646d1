"""`learn`, `teach` and `explain`: each starts from a checked answer and studies the concept further."""
