import json
from dataclasses import asdict

from oracle.report.terminal.layout import Section
from oracle.studies.contract import Command

COMMAND = Command(
    description="Count each concept's variables.",
    add_flags=lambda parser: parser.add_argument("--extra", type=int, default=0),
    keywords=lambda args: {"extra": args.extra},
    report=lambda result, concept, reports: [Section(f"Width: {result.width}", [])],
    to_json=lambda result: json.dumps(asdict(result)),
)
