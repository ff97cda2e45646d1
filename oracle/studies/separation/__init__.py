"""`separation`: whether a logistic regression has finite estimates, and which of them do not."""
