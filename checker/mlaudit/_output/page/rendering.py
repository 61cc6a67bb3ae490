"""Fills a template, or draws a document, as one HTML file that works offline."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from mlaudit._output.document import Column, Document
from mlaudit._output.spans import escape_controls, plain_text, text_and_style

from .results import Results

_TEMPLATES = Path(__file__).with_name("templates")
_STATIC = Path(__file__).with_name("static")
_OF_EVERY_PAGE = ("page.css", "address.js", "tables.js", "plotting.js", "plots.js")
_WITH_RESULTS = ("results.css", "filters.js", "markers.js", "dialog.js")


def as_page(
    document: Document,
    *,
    title: str,
    heading: str,
    kicker: str = "",
    assets: Sequence[Path] = (),
    results: Results | None = None,
) -> str:
    """`title` is the window's, and `kicker` stands over the heading."""
    return fill_page(
        _TEMPLATES / "document.html",
        [_STATIC / "charts.js", *assets],
        results,
        document=document,
        title=title,
        heading=heading,
        kicker=kicker,
    )


def fill_page(template: Path, assets: Sequence[Path], results: Results | None, **values: object) -> str:
    """The template extends base.html. The page's own .css and .js `assets` may use what the others define."""
    # These take about 50 ms to import, and most calls of a command write no page.
    import jinja2
    from plotly.offline import get_plotlyjs

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, _TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters.update(as_text=_as_text, column_class=column_class, type_name=_type_name)
    # As globals, so that imported macros see them too.
    environment.globals.update(values, results=results, plain_text=plain_text, text_and_style=text_and_style)
    shared = _OF_EVERY_PAGE + _WITH_RESULTS if results else _OF_EVERY_PAGE
    files = [*(_STATIC / name for name in shared), *assets, _STATIC / "page.js"]
    script = _joined(files, ".js")
    library = get_plotlyjs()
    return environment.get_template(template.name).render(
        stylesheet=_joined(files, ".css"),
        script=script,
        library=library,
        allowed_scripts=" ".join(map(_script_hash, (script, library))),
    )


def _as_text(value: object) -> object:
    """Control characters in users' text are shown, as in the terminal. Markup is of another type."""
    return escape_controls(value) if type(value) is str else value


def column_class(column: Column) -> str:
    """A name that a user chose, such as a hyperparameter's, never becomes a class: its column is numeric."""
    return "number" if column.numeric else column.name.replace(" ", "-")


def _type_name(value: object) -> str:
    return type(value).__name__


def _joined(files: Sequence[Path], suffix: str) -> str:
    return "".join(file.read_text(encoding="utf-8") for file in files if file.suffix == suffix)


def _script_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
