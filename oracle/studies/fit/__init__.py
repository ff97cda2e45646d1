"""`fit`: penalised logistic regression of any order, for noisy rows. It proves nothing."""
