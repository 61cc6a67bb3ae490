"""Fills a template as one HTML file that works offline."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from mlaudit._commands.summary.columns import WARNINGS
from mlaudit._commands.summary.table import Heading, Table
from mlaudit._output.terminal import escape_controls

_HERE = Path(__file__).parent
_KEPT_ON_A_PHONE = ("rank", "chips")


def document(template: str, scripts: Sequence[str], **values: object) -> str:
    """`scripts` are files of static/, which follow plotting.js in one module."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters["column_class"] = _column_class
    environment.filters["as_text"] = _as_text
    environment.globals.update(values)  # so that imported macros see them too
    library = get_plotlyjs()
    script = "".join(map(_static, ("plotting.js", *scripts)))
    return environment.get_template(template).render(
        style=_static("page.css"),
        script=script,
        library=library,
        allowed_scripts=" ".join(map(_script_hash, (script, library))),
    )


def _as_text(value: object) -> object:
    """Control characters in users' text are shown, as in the terminal. Markup is of another type."""
    return escape_controls(value) if type(value) is str else value


def _column_class(heading: Heading, table: Table) -> str:
    """A hyperparameter's name, which a user chose, never becomes a class: its column is numeric."""
    if not heading.numeric:
        return heading.name.replace(" ", "-")
    if heading == WARNINGS.heading:
        return "number minor warnings"
    if heading == table.main:
        return "number score"
    return "number" if heading.name in _KEPT_ON_A_PHONE else "number minor"


def _static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def _script_hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
