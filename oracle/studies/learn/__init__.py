"""`learn`: the classifier that maximum likelihood fits to data."""
