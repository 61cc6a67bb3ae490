"""From what a user typed to the history's names for it. A name that it lacks gets a suggestion."""

from collections.abc import Sequence

from mlaudit._base.errors import MlauditError
from mlaudit._base.words import closest_name, join_words, letters_of, respelt_name, suggest
from mlaudit._history.row import Row
from mlaudit._history.versions import latest_names, round_order
from mlaudit._rules.accelerators import known_model
from mlaudit._rules.loading import full_name


def benchmarks_named(text: str, rows: Sequence[Row]) -> set[str]:
    """Two where a benchmark had the name of another before it got its own, as RetinaNet had `ssd`."""
    known = sorted({row.benchmark for row in rows})
    renamed = {former: latest for former, latest in latest_names().items() if latest in known}
    names = {respelt_name(text, known), renamed.get(respelt_name(text, renamed) or "")}
    if not any(names):
        raise _unknown("benchmark", text, known)
    return {name for name in names if name}


def accelerator_named(text: str, rows: Sequence[Row]) -> str:
    known = sorted({row.accelerator for row in rows if row.accelerator})
    model = known_model(text)
    if name := respelt_name(model.name if model else text, known):
        return name
    if model:
        raise MlauditError(f"the history has no result on {model.name}")
    # Few people type the maker's name.
    by_spelling = {
        letters_of(spelling): name for name in known for spelling in (name, name.split(" ", 1)[-1])
    }
    if close := closest_name(letters_of(text), list(by_spelling)):
        raise MlauditError(f"the history has no accelerator {text}; did you mean {by_spelling[close]}?")
    raise _unknown("accelerator", text, known)


def round_named(text: str, rows: Sequence[Row]) -> str:
    known = sorted({row.round for row in rows}, key=round_order)
    if full_name(text) not in known:
        raise MlauditError(f"the history has no round {text}; it has {', '.join(known) or 'none'}")
    return full_name(text)


def organisations_named(text: str, rows: Sequence[Row]) -> set[str]:
    """Their case changes from round to round."""
    known = sorted({row.organisation for row in rows if row.organisation})
    names = {name for name in known if letters_of(name) == letters_of(text)}
    if not names:
        raise _unknown("organisation", text, known)
    return names


def _unknown(kind: str, text: str, known: Sequence[str]) -> MlauditError:
    with_it = [name for name in known if letters_of(text) in letters_of(name)]
    hint = suggest(text, known) if known else "it has none at all"
    if with_it and letters_of(text):
        hint = f"did you mean {join_words(with_it, 'or')}?"
    return MlauditError(f"the history has no {kind} {text}; {hint}")
