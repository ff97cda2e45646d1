"""What each column of a table is for: the target, a feature, a row's name or a row's count."""
