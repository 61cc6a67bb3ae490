"""How an archive and its manifest are named. Apart, because opening one takes slow imports."""

from pathlib import Path

ARCHIVE_SUFFIXES = (".tar.gz", ".tgz", ".tar")
MANIFEST = "mlaudit-manifest.json"


def is_archive(path: Path) -> bool:
    return path.name.endswith(ARCHIVE_SUFFIXES) and path.is_file()
