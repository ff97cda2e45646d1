"""Questions and results, as data. `check` verifies a result, and `report` puts it into words."""
