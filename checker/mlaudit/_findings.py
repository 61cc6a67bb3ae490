"""Collects findings, giving each the severity that its ruleset sets."""

from collections.abc import Mapping

from ._codes import CODES
from ._log.event import Event
from ._model import Finding, Severity

_LONGEST_EXCERPT = 600


class Findings:
    def __init__(self, severities: Mapping[str, Severity], path: str, result: str | None = None) -> None:
        self.items: list[Finding] = []
        self._severities = severities
        self._path = path
        self._result = result

    def severity(self, code: str) -> Severity:
        return self._severities.get(code) or CODES[code].severity

    def add(
        self,
        code: str,
        message: str,
        event: Event | None = None,
        *,
        key: str | None = None,
        path: str | None = None,
        line: int | None = None,
        severity: Severity | None = None,
        help: str | None = None,
    ) -> None:
        self.items.append(
            Finding(
                code=code,
                severity=severity or self.severity(code),
                path=path or self._path,
                line=(event.line or None) if event else line,
                message=message,
                help=help or CODES[code].fix,
                key=key or (event and event.key) or None,
                result=self._result,
                logged_at=event.logged_at if event else None,
                excerpt=event.raw[:_LONGEST_EXCERPT].decode(errors="replace").strip() or None
                if event
                else None,
            )
        )

    @property
    def has_error(self) -> bool:
        return any(finding.severity == "error" for finding in self.items)
