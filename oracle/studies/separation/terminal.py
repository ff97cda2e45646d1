"""A diagnosis of separation for people at a terminal."""

from oracle.base.wording import shorten
from oracle.report.phrases import sentences
from oracle.report.terminal.layout import Section
from oracle.studies.separation.findings import separation_findings, separation_verdict
from oracle.studies.separation.result import Separation


def separation_sections(found: Separation) -> list[Section]:
    findings = [Section(each.title, [*each.lines, *each.details]) for each in separation_findings(found)]
    verdict = Section(separation_verdict(found), findings[0].blocks if findings else [])
    return [Section(shorten(found.name, 400), sentences(found.notes)), verdict, *findings[1:]]
