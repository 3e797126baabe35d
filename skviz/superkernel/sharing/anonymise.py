"""Replacing the names in dumps, without changing a decision, a verdict or how findings group.

Kernels become `Kernel1`, `Kernel2`, … and regions `region_a`, `region_b_0`, `region_b_1`, …, in the
order in which they appear. So a new name says nothing about the old one, not even by a hash.
"""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from msgspec.structs import replace

from skviz.common.options import Settings
from skviz.superkernel.causes.obstacles import family
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.edit_targets import (
    UNNAMED,
    id_list,
    ids_named,
    is_id_list,
    split_qualifiers,
)
from skviz.superkernel.model.edits import Edit, apply_edits, parse_edit
from skviz.superkernel.model.nodes import Node
from skviz.superkernel.model.record import Record

MARKER_NAME = "marker"
HIDDEN_TEXT = "(hidden)"

_CODE = re.compile(r"[A-Z][A-Z0-9_]*")
_PLAIN_VALUE = re.compile(r'-?[0-9.]+|true|false|null|\[\]|\{\}|""')
_REGION_VERBS = ("rename", "inherit", "remove", "widen", "move-begin", "move-end")


def anonymise(runs: Sequence[tuple[Dump, Settings]]) -> list[tuple[Dump, Settings]]:
    """A name that several of the runs have gets the same new name in each.

    >>> from skviz.samples import sample_path
    >>> from skviz.superkernel import load
    >>> run = load(sample_path("sync-all")), {"edit": ("blocks:AllReduce=8",)}
    >>> ((dump, settings),) = anonymise([run])
    >>> dump.nodes[0].name, settings
    ('Kernel1', {'edit': ('blocks:Kernel1=8',)})
    """
    names = _Names()
    dumps = [_hide_dump(dump, names) for dump, _ in runs]
    return [
        (hidden, _hide_settings(settings, dump.graph.nodes, names))
        for hidden, (dump, settings) in zip(dumps, runs, strict=True)
    ]


class _Names:
    """The new name of each old one, made when it is first met. An empty name stays empty."""

    def __init__(self) -> None:
        self.kernels = {"": ""}
        """By whole name and by short name."""
        self.regions = {"": ""}
        self.families: dict[str, str] = {}
        self._short_names: dict[str, int] = {}
        self._members: dict[str, int] = {}
        self._models: dict[str, int] = {}
        self._values: dict[str, int] = {}

    def model(self, model_id: str) -> str:
        return model_id and str(self._models.setdefault(model_id, len(self._models) + 1))

    def option_value(self, text: str) -> str:
        """Values that differ stay different, so that a comparison still finds them."""
        if _PLAIN_VALUE.fullmatch(text):
            return text
        return f'"(hidden {self._values.setdefault(text, len(self._values) + 1)})"'

    def node(self, node: Node) -> Node:
        name = MARKER_NAME if node.marker and node.name else self._kernel(node)
        return replace(node, name=name, region=self.region(node.region))

    def region(self, name: str) -> str:
        if name not in self.regions:
            pattern = family(name)
            if pattern not in self.families:
                numbered = "_*" if "*" in pattern else ""
                self.families[pattern] = f"region_{_letters(len(self.families))}{numbered}"
            self._members[pattern] = self._members.get(pattern, -1) + 1
            self.regions[name] = self.families[pattern].replace("*", str(self._members[pattern]))
        return self.regions[name]

    def _kernel(self, node: Node) -> str:
        short = node.short_name
        if short not in self.kernels:
            self._short_names[short] = len(self._short_names) + 1
            self.kernels[short] = f"Kernel{self._short_names[short]}"
        # Builds stay apart, by a suffix that is long enough to pass for a hash.
        return self.kernels.setdefault(node.name, f"{self.kernels[short]}_{len(self.kernels):016x}")


def _letters(number: int) -> str:
    """Digits would make one family of all regions.

    >>> [_letters(number) for number in (0, 25, 26)]
    ['a', 'z', 'aa']
    """
    higher, last = divmod(number, len(ascii_lowercase))
    return (_letters(higher - 1) if higher else "") + ascii_lowercase[last]


def _hide_dump(dump: Dump, names: _Names) -> Dump:
    options = dump.recorded_options and {
        name: names.option_value(value) for name, value in dump.recorded_options.items()
    }
    return replace(
        dump,
        model_id=names.model(dump.model_id),
        nodes=tuple(map(names.node, dump.nodes)),
        record=_hide_record(dump.record, names),
        recorded_options=options,
    )


def _hide_record(record: Record, names: _Names) -> Record:
    """The compiler's codes stay. Its free text may quote a name."""

    def hide(text: str) -> str:
        is_name = text in names.kernels or text in names.regions
        return text if not text or (_CODE.fullmatch(text) and not is_name) else HIDDEN_TEXT

    kernels = record.super_kernels and tuple(
        replace(kernel, name=kernel.name and f"sk_{kernel.scope_id}")
        for kernel in record.super_kernels
    )
    reasons = record.kernel_reasons and tuple(
        replace(entry, reason=hide(entry.reason), detail=hide(entry.detail))
        for entry in record.kernel_reasons
    )
    return replace(record, super_kernels=kernels, kernel_reasons=reasons)


def _hide_settings(settings: Settings, nodes: Sequence[Node], names: _Names) -> Settings:
    edits = []
    for text in settings.get("edit", ()):
        edit = parse_edit(text)
        is_name = edit.verb in ("rename", "region")
        value = names.region(edit.value or "") if is_name else edit.value
        edits.append(str(Edit(edit.verb, _hide_target(edit, nodes, names), value)))
        nodes = apply_edits(nodes, [text])
    return {**settings, "edit": tuple(edits)} if edits else settings


def _hide_target(edit: Edit, nodes: Sequence[Node], names: _Names) -> str:
    """The new name or pattern if it names the same nodes, and otherwise their ids."""
    of_regions = edit.verb in _REGION_VERBS
    wanted = ids_named(nodes, edit.target, of_regions=of_regions)
    if not wanted and edit.target.startswith(f"{UNNAMED}@"):
        kernel = Edit("exclude", edit.target.partition("@")[2])
        return f"{UNNAMED}@{_hide_target(kernel, nodes, names)}"
    # Only keywords such as `unnamed` are valid and match no name.
    if is_id_list(edit.target) or edit.target == "*" or not wanted:
        return edit.target
    known = {**names.families, **names.regions} if of_regions else names.kernels
    name, qualifiers = (edit.target, "") if of_regions else split_qualifiers(edit.target)
    target = known.get(name, "") + qualifiers
    if ids_named(list(map(names.node, nodes)), target, of_regions=of_regions) == wanted:
        return target
    # A range of ids would get one region, where a name gets one for each launch.
    is_each_alone = edit.verb in ("exclude", "region")
    return ",".join(map(str, sorted(wanted))) if is_each_alone else id_list(wanted)
