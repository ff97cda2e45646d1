"""What a spreadsheet shows in a cell that has no value to give."""

import re

SPREADSHEET_ERROR = re.compile(
    r"#(?:(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|DATA|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR)!"
    r"|NAME\?|GETTING_DATA)"
)
UNCALCULATED = "#UNCALCULATED!"
"""What the export of a sheet writes for a formula that was never calculated."""


def is_error(cell: str) -> bool:
    return cell == UNCALCULATED or bool(SPREADSHEET_ERROR.fullmatch(cell))
