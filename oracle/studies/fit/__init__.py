"""Penalised logistic regression of any order, for noisy rows. It works in floating point and proves nothing."""
