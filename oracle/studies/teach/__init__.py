"""`teach`: data from which maximum likelihood learns a concept, or learns the wrong one."""
