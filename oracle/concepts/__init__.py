"""The three kinds of concept (truth tables, tables and formulas), and the spaces and terms that they use."""
