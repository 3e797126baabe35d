"""What a kernel's author would call a leaf: by its label and its source lines."""

import re
from collections import Counter
from collections.abc import Sequence

from skviz.pypto.model.naming import short_name
from skviz.pypto.model.program import Function

LISTED_LABELS = 3
_LEAST_SHARE = 0.2
_LIBRARY = "pypto/"


def source_lines(leaf: Function) -> frozenset[tuple[str, int]]:
    """The lines that made its ops. Those inside PyPTO count only if there are no others."""
    lines = {(op.file, op.line) for op in leaf.operations if op.file and op.line}
    return frozenset({line for line in lines if not line[0].startswith(_LIBRARY)} or lines)


def leaf_titles(leaves: Sequence[Function]) -> dict[str, str]:
    """By name. Leaves that would share a title are told apart by their numbers."""
    titles = {leaf.name: _title(leaf) for leaf in leaves}
    counts = Counter(titles.values())
    return {
        name: title if counts[title] == 1 else f"{title} · {_numbers(name)}"
        for name, title in titles.items()
    }


def _title(leaf: Function) -> str:
    counts = Counter(op.label for op in leaf.operations if op.label)
    # A leaf's last store often carries the label of what follows it.
    labels = [
        label for label, count in counts.most_common() if count >= counts.total() * _LEAST_SHARE
    ]
    label = ", ".join(labels[:LISTED_LABELS]) + (", …" if labels[LISTED_LABELS:] else "")
    source = _line_range(source_lines(leaf))
    return f"{label} ({source})" if label and source else label or source or short_name(leaf.name)


def _line_range(lines: frozenset[tuple[str, int]]) -> str:
    """In the file that has most of them.

    >>> _line_range(frozenset({("lib/k.py", 7), ("lib/k.py", 9), ("other.py", 1)}))
    'k.py:7-9'
    """
    if not lines:
        return ""
    ((file, _),) = Counter(file for file, _ in sorted(lines)).most_common(1)
    numbers = sorted(number for each, number in lines if each == file)
    ends = dict.fromkeys(map(str, (numbers[0], numbers[-1])))
    return f"{file.rpartition('/')[2]}:{'-'.join(ends)}"


def _numbers(name: str) -> str:
    found = re.search(r"leaf\d+_\d+$", name)
    return found[0] if found else short_name(name)
