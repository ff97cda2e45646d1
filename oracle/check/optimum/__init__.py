"""The checks of what `--minimise` and `--model tan` claim, once the polynomial and the witness have passed."""
