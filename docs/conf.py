"""Sphinx's settings. `make docs` builds from the top of the repository, so that its links stay the same."""

import re

from sphinx.ext.napoleon.docstring import GoogleDocstring

project = html_title = "mlaudit"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = html_copy_source = False
html_search_scorer = "docs/search_scorer.js"
highlight_language = "text"
myst_heading_anchors = 3
smartquotes = False  # they would turn --flags into dashes

root_doc = "README"
include_patterns = ["*.md", "docs/**", "reference/**.md", "submissions_example/*.md", "tests/release/*.md"]
exclude_patterns = [".*", "build"]

autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
autodoc_mock_imports = ["lightning", "transformers"]
default_role = "literal"

_ROW_OF_CONTENTS = re.compile(r"^\| \*\*(.+?)\*\* \|(.*)", re.MULTILINE)


def _add_contents(app, name, source):
    """The sidebar follows the README's table of pages. A page that is missing from that table is an error."""
    if name == root_doc:
        for caption, links in _ROW_OF_CONTENTS.findall(source[0]):
            pages = "\n".join(re.findall(r"\]\((.+?)\)", links))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"
    elif name.endswith("/README"):  # of a workload or an example, which other pages link to
        source[0] = f"---\norphan: true\n---\n{source[0]}"


def _format_arguments(app, what, name, member, options, lines):
    """As an extension, napoleon would also take what precedes a colon in a field's comment for its type."""
    if what in ("class", "function", "method"):
        lines[:] = GoogleDocstring(lines).lines()


def setup(app):
    app.connect("autodoc-process-docstring", _format_arguments)
    app.connect("source-read", _add_contents)
