"""How one task is drawn, on the canvas and in the task queues."""

from functools import lru_cache
from typing import NamedTuple

from skviz.superkernel.model.cores import Cores, KernelType, cores_for
from skviz.superkernel.model.nodes import Node, NodeType
from skviz.text import tr
from skviz.text.bilingual import versions
from skviz.text.language import Language, current_language
from skviz.text.width import text_width
from skviz.views.scene import Shape, Tone

CHARACTER_WIDTH = 6.2
DIGIT_WIDTH = 5.8
LINE_CHARACTERS = 14
UNWRAPPED_CHARACTERS = 9
LEAST_KERNEL_WIDTH = 60
PADDING = 14

TONES: dict[KernelType, Tone] = {
    KernelType.AIC_ONLY: "cube",
    KernelType.AIV_ONLY: "vector",
    KernelType.MIX_1_1: "mix",
    KernelType.MIX_1_2: "mix",
    KernelType.DEFAULT: "neutral",
}
SHAPES: dict[NodeType, Shape] = {
    NodeType.NOTIFY: "diamond",
    NodeType.WAIT: "circle",
    NodeType.RESET: "square",
}


class Scale(NamedTuple):
    """Sizes in pixels."""

    lane: int
    kernel: int
    event: int
    marker: int
    is_compact: bool


ROOMY = Scale(lane=96, kernel=52, event=16, marker=22, is_compact=False)
COMPACT = Scale(lane=26, kernel=20, event=12, marker=14, is_compact=True)


class Glyph(NamedTuple):
    width: int
    height: int
    shape: Shape
    tone: Tone
    label: str
    foot: str
    room: int
    """The width that it takes on its lane, which its caption may decide."""


def cores_label(cores: Cores) -> str:
    """
    >>> cores_label(Cores(16, 32)), cores_label(Cores(0, 8))
    ('16c 32v', '8v')
    """
    parts = [f"{count}{kind}" for count, kind in zip(cores, "cv", strict=True) if count]
    return " ".join(parts) or tr("no cores")


def with_sync(label: str, is_in_schedule_mode: bool) -> str:
    return tr("{0} sync", label) if is_in_schedule_mode else label


def wrap(name: str) -> list[str]:
    """Break a long name once, at the capital or underscore nearest its middle.

    >>> wrap("FusedInferAttentionScore"), wrap("RmsNorm")
    (['FusedInfer', 'AttentionScore'], ['RmsNorm'])
    """
    if len(name) <= UNWRAPPED_CHARACTERS:
        return [name]
    starts = [at for at in range(1, len(name)) if name[at].isupper() or name[at - 1] == "_"]
    if not starts and len(name) <= LINE_CHARACTERS:
        return [name]
    at = min(starts, key=lambda start: abs(2 * start - len(name)), default=LINE_CHARACTERS)
    return [_elide(name[:at]), _elide(name[at:])]


def glyph_of(node: Node, scale: Scale) -> Glyph:
    if node.is_real_kernel:
        launch = (node.kernel_type, node.blocks, node.schedule_mode)
        return _kernel(node.short_name, *launch, scale, current_language())
    if node.marker:
        return _plain(4, scale.marker, "tick")
    if node.type is NodeType.DEFAULT:
        return _plain(44, scale.kernel, "box")._replace(label=tr("task"))
    caption_width = 0 if scale.is_compact else round(DIGIT_WIDTH * len(str(node.id)))
    size = scale.event - 3 if node.type is NodeType.RESET else scale.event
    return _plain(size, size, SHAPES[node.type])._replace(room=max(size, caption_width - 4))


def _plain(width: int, height: int, shape: Shape) -> Glyph:
    return Glyph(width, height, shape, "neutral", "", "", width)


@lru_cache(maxsize=4096)
def _kernel(
    name: str, kind: KernelType, blocks: int, syncs: bool, scale: Scale, _: Language
) -> Glyph:
    need = with_sync(cores_label(cores_for(kind, blocks)), syncs)
    lines, foot = ([f"{_elide(name)} {need}"], "") if scale.is_compact else (wrap(name), need)
    widest = max(_text_width(each) for line in (*lines, foot) for each in versions(line))
    width = max(LEAST_KERNEL_WIDTH, 2 * round((widest + PADDING) / 2))
    return Glyph(width, scale.kernel, "box", TONES[kind], "\n".join(lines), foot, width)


def _elide(line: str) -> str:
    return line if len(line) <= LINE_CHARACTERS else f"{line[: LINE_CHARACTERS - 1]}…"


def _text_width(line: str) -> float:
    return CHARACTER_WIDTH * text_width(line)
