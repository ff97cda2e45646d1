"""What maximum likelihood learns from data, and data from which it learns a concept."""
