"""Gate-level circuits: their formats, and the concepts of their outputs and cuts."""
