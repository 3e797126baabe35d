"""Seeded damage to each kind of input gives a result or a refusal, in a command and in the app."""

import io
import json
import random
import re
import zipfile
from contextlib import closing, suppress

import pytest

from skviz.app.library import Library
from skviz.errors import SkvizError
from skviz.export import Extras, export, format_named
from skviz.samples import sample_path
from skviz.views.page import page_data, tab_content, to_json
from tests.ge.readers.test_readers import VALID
from tests.packing import saved, zip_of
from tests.superkernel.folders import GRAPH

SEEDS = range(25)
ODD_NUMBERS = [-1, 0, 1, 2, 3, 7, 10**9, 2**63 - 1, 10**30]
ODD_VALUES = [None, True, 0.5, "", "x", [], [0], {}]
SHOWN_SELECTIONS = 8


def with_odd_values(content, rng):
    """Mostly of the right type, so that the damage gets past the decoder."""
    document = json.loads(content)
    places = {}
    pending = [(document, "")]
    while pending:
        holder, field = pending.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            name = key if isinstance(holder, dict) else f"{field}[]"
            places.setdefault(name, []).append((holder, key))
            if isinstance(holder[key], dict | list):
                pending.append((holder[key], name))
    # Each field is as likely as any other, however often it occurs.
    for name in rng.sample(sorted(places), 2):
        holder, key = rng.choice(places[name])
        other_holder, other_key = rng.choice(places[name])
        holder[key] = odd_value(holder[key], other_holder[other_key], rng)
    return json.dumps(document).encode()


def odd_value(value, anothers, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([*ODD_NUMBERS, anothers, value + 1])
    if isinstance(value, list):
        return rng.choice([[], value[1:], value[:-1], value[::-1], value + value[:1]])
    return json.loads(json.dumps(rng.choice([anothers, rng.choice(ODD_VALUES)])))


def with_odd_lines(content, rng):
    """A number changes, or a line is lost or repeated."""
    if rng.random() < 0.6 and (numbers := list(re.finditer(rb"\d+", content))):
        start, end = rng.choice(numbers).span()
        return content[:start] + b"%d" % rng.choice(ODD_NUMBERS) + content[end:]
    lines = content.splitlines(keepends=True)
    place = rng.randrange(len(lines))
    lines[place : place + 1] = [lines[place]] * rng.choice([0, 2])
    return b"".join(lines)


def with_an_odd_byte(content, rng):
    place = rng.randrange(len(content))
    return content[:place] + rng.randbytes(1) + content[place + 1 :]


def damaged(files, rng):
    name = rng.choice(sorted(files))
    changes = {"json": with_odd_values, "onnx": with_an_odd_byte}
    return files | {name: changes.get(name.rpartition(".")[2], with_odd_lines)(files[name], rng)}


def use_in_every_way(skviz, path, commands):
    for command in commands:
        outcome = skviz(command, path)
        assert outcome.err.startswith("skviz: ") if outcome.status == 2 else outcome.out
    with closing(Library()) as library, suppress(SkvizError):
        address = library.parse(library.address_for(library.add(path)))
        opened = library.open(address)
        library.scene(address)
        page = page_data(opened, opened.saved_place, ())
        to_json([page, [tab_content(opened.tab(tab["key"]), "") for tab in page["tabs"]]])
        selections = list(opened.run.selections())
        for selection in selections[:: 1 + len(selections) // SHOWN_SELECTIONS]:
            to_json(opened.run.details(selection))
        for suffix in (".skviz", ".trace.json", ".md"):
            assert export(opened, format_named(suffix), Extras(), False)


def files_of(sample):
    path = sample_path(sample)
    return {file.name: file.read_bytes() for file in (path.iterdir() if path.is_dir() else [path])}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_superkernel_folder(skviz, tmp_path, seed):
    rng, files = random.Random(seed), files_of("small")
    if seed % 2:
        files = {
            GRAPH: with_odd_values(files[GRAPH], rng),
            "super_kernel.log": files["super_kernel.log"],
        }
    else:
        files = damaged(files, rng)

    use_in_every_way(skviz, saved(tmp_path, files), ["verify", "explain", "advise"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pypto_program(skviz, tmp_path, seed):
    files = damaged(files_of("softmax"), random.Random(seed))

    use_in_every_way(skviz, saved(tmp_path, files), ["tiles", "symbols"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ge_dump_or_an_onnx_model(skviz, tmp_path, seed):
    name = list(VALID)[seed % len(VALID)]
    files = damaged({name: VALID[name]}, random.Random(seed))

    use_in_every_way(skviz, saved(tmp_path, files), ["topo"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_session(skviz, tmp_path, seed):
    sample, command = [("small", "explain"), ("softmax", "tiles"), ("branchy", "topo")][seed % 3]
    path = tmp_path / "run.skviz"
    skviz("export", "--sample", sample, "-o", path)
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    path.write_bytes(zip_of(damaged(members, random.Random(seed))))

    use_in_every_way(skviz, path, [command])
