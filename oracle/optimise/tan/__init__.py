"""Tree-augmented naive Bayes: a separator of degree 2 whose pairs of variables form a forest."""
