"""Readers of tables: delimited files, ARFF, arrays and data frames."""
