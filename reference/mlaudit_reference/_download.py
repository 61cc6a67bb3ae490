"""Data sets come out of published packages: one pinned file, verified by SHA-256 and cached."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from mlaudit import MlauditError

from ._files import write_whole

_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class PinnedFile:
    """One file of one release on PyPI. It is read as an archive, and never installed."""

    project: str
    filename: str
    size: int
    sha256: str

    @property
    def path(self) -> Path:
        return cache_folder() / self.filename

    def read(self) -> bytes:
        """The cached file's bytes, verified at every reading because some hold pickles."""
        content = self.path.read_bytes()
        if not self._matches(content):
            raise MlauditError(f"{self.path} has the wrong SHA-256: delete it, and it will be fetched again")
        return content

    def fetch(self) -> None:
        """Download the file, unless a sound copy is cached."""
        try:
            if self.path.is_file() and self._matches(self.path.read_bytes()):
                return
            content = self._download()
            if not self._matches(content):
                raise self._failure("what arrived has the wrong SHA-256")
            write_whole(self.path, content)
        except OSError as error:  # the errors of requests are OSErrors too
            raise self._failure(str(error)) from error

    def _matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def _download(self) -> bytes:
        import requests
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        index = os.environ.get("PIP_INDEX_URL") or "https://pypi.org/simple"
        page = requests.get(f"{index.rstrip('/')}/{self.project}/", timeout=_TIMEOUT_SECONDS)
        if not page.ok:  # not raise_for_status: its message would show a password in the index's address
            raise self._failure(f"the package index answered {page.status_code}")
        links = _Links()
        links.feed(page.text)
        if self.filename not in links.by_filename:
            raise self._failure("the package index does not list it")
        url = urljoin(page.url, links.by_filename[self.filename])

        content = bytearray()
        columns = (*Progress.get_default_columns(), DownloadColumn())
        with (
            requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response,
            Progress(*columns, console=Console(stderr=True)) as progress,
        ):
            if not response.ok:
                raise self._failure(f"the package index answered {response.status_code}")
            bar = progress.add_task(self.filename, total=self.size)
            for chunk in response.iter_content(1 << 16):
                content += chunk
                progress.update(bar, completed=len(content))
                if len(content) > self.size:
                    raise self._failure(f"it is larger than the expected {self.size} bytes")
        return bytes(content)

    def _failure(self, cause: str) -> MlauditError:
        return MlauditError(
            f"could not fetch {self.filename}: {cause}. Try again, set PIP_INDEX_URL to a mirror of PyPI, "
            f"or download that file of the project {self.project} yourself and put it in {cache_folder()} "
            "(MLAUDIT_DATA_DIR moves that folder)"
        )


def cache_folder() -> Path:
    if chosen := os.environ.get("MLAUDIT_DATA_DIR"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "mlaudit", "data")


class _Links(HTMLParser):
    """The files on a project's page of a simple index (PEP 503)."""

    def __init__(self) -> None:
        super().__init__()
        self.by_filename: dict[str, str] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (href := dict(attrs).get("href")):
            self.by_filename[unquote(urlsplit(href).path.rpartition("/")[2])] = href
