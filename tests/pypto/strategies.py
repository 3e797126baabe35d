"""Random leaves, and random damage to their JSON."""

import json

from hypothesis import strategies as st

from tests.pypto.builder import BT, DDR, L1, UB, Leaf

ODD_VALUES = [None, True, -1, 0, 1, 2, 15, 2**31, 2**63, 0.5, "", "x", [], [0], [[2, 17, 0]], {}]


@st.composite
def leaves(draw, cyclic=False):
    """Without `cyclic`, every tile is on a buffer pipe and is written before it is read."""
    leaf = Leaf()
    tiles = [leaf.load()]
    for _ in range(draw(st.integers(0, 12))):
        inputs = draw(st.lists(st.sampled_from(tiles), min_size=1, max_size=3))
        memory = draw(st.sampled_from([UB, L1, BT, DDR] if cyclic else [UB, L1]))
        tiles.append(leaf.tile(memory, (draw(st.sampled_from([16, 256])), 64)))
        output = draw(st.sampled_from(tiles)) if cyclic else tiles[-1]
        leaf.op(draw(st.sampled_from(["ADD", "EXP", "BRCB", "UB_COPY_L1"])), inputs, [output])
        if draw(st.booleans()):
            leaf.store(output)
    return leaf


@st.composite
def damaged(draw, text):
    """The document with a few values replaced or removed."""
    document = json.loads(text)
    places = []
    pending = [document]
    while pending:
        holder = pending.pop()
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                pending.append(holder[key])
    for index in draw(st.lists(st.integers(0, len(places) - 1), min_size=1, max_size=3)):
        holder, key = places[index]
        holder[key] = draw(st.sampled_from(ODD_VALUES))
        if isinstance(holder, dict) and draw(st.booleans()):
            del holder[key]
    return document
