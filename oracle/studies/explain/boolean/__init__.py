"""The structure of a Boolean concept, whether listed or wide."""
