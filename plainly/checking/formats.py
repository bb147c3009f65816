"""Findings for people, for programs, for GitHub's annotations, and as SARIF."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from plainly.checking.findings import RULES, Finding, Report
from plainly_core.records import dump_line

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """A document's text or a file's name must not steer the terminal, or begin a line of its own."""
    return _CONTROL.sub("\ufffd", text)


def _said(finding: Finding) -> str:
    is_rewrite = finding.suggestion and finding.rule in ("long-sentence", "grade")
    return f"{finding.message} Try: {finding.suggestion}" if is_rewrite else finding.message


def as_text(report: Report) -> Iterator[str]:
    for finding in report.findings:
        line = f"paragraph {finding.line}" if report.in_paragraphs else finding.line
        yield printable(f"{finding.path}:{line}:{finding.column}: {finding.rule}: {_said(finding)}")


def as_json(report: Report) -> Iterator[str]:
    return (dump_line(asdict(finding) | {"path": printable(finding.path)}) for finding in report.findings)


def as_annotations(report: Report) -> Iterator[str]:
    def escaped(text: str, marks: str) -> str:
        return re.sub(f"[{marks}]", lambda mark: quote(mark[0], safe=""), printable(text))

    for finding in report.findings:
        place = f"file={escaped(Path(finding.path).as_posix(), '%:,')}"
        message = _said(finding)
        if report.in_paragraphs:
            message = f"Paragraph {finding.line}: {message}"
        else:
            place += f",line={finding.line},endLine={finding.end_line},col={finding.column}"
            place += f",endColumn={finding.end_column}" if finding.line == finding.end_line else ""
        yield f"::warning {place},title={finding.rule}::{escaped(message, '%')}"


def ranking(reports: Sequence[Report]) -> Iterator[str]:
    """The files that have findings, the hardest first."""
    ranked = sorted((report for report in reports if report.findings), key=lambda report: -report.grade)
    if ranked:
        yield "\nGrade  Findings  Sentences  File"
    for report in ranked:
        yield f"{report.grade:5.1f}  {len(report.findings):8}  {report.sentences:9}  {printable(report.path)}"


def _result(finding: Finding, report: Report) -> dict[str, Any]:
    path = Path(finding.path)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
    location: dict[str, Any] = {"physicalLocation": {"artifactLocation": {"uri": uri}}}
    if report.in_paragraphs:
        location["logicalLocations"] = [{"name": f"paragraph {finding.line}"}]
    else:
        region = {"startLine": finding.line, "startColumn": finding.column}
        location["physicalLocation"]["region"] = region | {"endLine": finding.end_line, "endColumn": finding.end_column}
    return {"ruleId": finding.rule, "level": "warning", "message": {"text": _said(finding)}, "locations": [location]}


def as_sarif(reports: Sequence[Report], faults: Sequence[str]) -> str:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in RULES.items()]
    notifications = [{"level": "error", "message": {"text": fault}} for fault in faults]
    run = {
        "tool": {"driver": {"name": "plainly", "version": version("plainly"), "rules": rules}},
        "invocations": [{"executionSuccessful": not faults, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, report) for report in reports for finding in report.findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=1)
