"""What a spreadsheet shows in a cell that has no value to give."""

import re

SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|GETTING_DATA|DATA!)")
UNCALCULATED = "#UNCALCULATED!"
"""What the export of a sheet writes for a formula that was never calculated."""
