"""The check of a diagnosis of separation, and the exact form of the regression that it is about."""
