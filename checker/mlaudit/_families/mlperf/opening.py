"""Opens a log, which outside a package may be compressed with gzip."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from .names import GZIP_SUFFIX


@contextlib.contextmanager
def open_log(file: Path) -> Iterator[BinaryIO]:
    """Damaged data is an OSError, like any other failure to read."""
    if file.suffix != GZIP_SUFFIX:
        with file.open("rb") as stream:
            yield stream
        return
    import gzip
    import zlib

    try:
        with gzip.open(file) as unpacked:
            yield cast(BinaryIO, unpacked)
    except (EOFError, zlib.error) as error:
        raise OSError(f"its gzip data is cut short or damaged ({error})") from None
