"""What is measured against what. Each suite gives some rows of the table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks import browsing
from benchmarks.generate_pypto import TIMES
from benchmarks.inputs import HUGE, LARGE, SMALL, Inputs
from benchmarks.measuring import Figures, Probe, command, json_load, read_csv, side_by_side
from benchmarks.table import Amount, Row

TENFOLD = 12
"""What ten times the input may cost."""
SAME = 1.5
"""What may be spent where the size should not matter."""
PARSE = "parse"
"""A process that only loads the JSON of the large dump's graph."""
MOVES = ("step", "ends", "slider")


@dataclass(frozen=True)
class Bench:
    inputs: Inputs
    browser: Browser
    repeats: int

    def measure(self, *probes: Probe) -> list[Figures]:
        return side_by_side(self.repeats, *probes)

    def against_json_load(self, probe: Probe, dump: Path) -> list[Figures]:
        """That baseline is short and varies by a third, so it takes more turns."""
        return side_by_side(3 * self.repeats, probe, json_load(dump))

    def stepping(self, *arguments: object) -> Probe:
        return browsing.stepping(self.browser, *arguments)


def commands(bench: Bench) -> Iterator[Row]:
    dump = bench.inputs.large()
    for name, most in (("verify", 1.5), ("advise", 6)):
        yield _against_parse(bench, f"`{name}`, 30,000 nodes", "time", command(name, dump), most)


def first_picture(bench: Bench) -> Iterator[Row]:
    dump = bench.inputs.large()
    ours, plain = bench.against_json_load(browsing.what_if(bench.browser, dump), dump)
    parse = Amount.of(plain, "time")
    yield Row("Command to first picture", Amount.of(ours, "load"), PARSE, parse, 3)
    yield Row("What-if, click to picture", Amount.of(ours, "what-if"), PARSE, parse, 1)
    what_if = browsing.what_if(bench.browser, bench.inputs.medium())
    yield _against_parse(bench, "The same, 3,000 nodes", "what-if", what_if, 0.2)
    (early,) = bench.measure(browsing.early_what_if(bench.browser, dump))
    load, first_step = Amount.of(early, "load"), Amount.of(early, "first step")
    yield Row("What-if at the first step", Amount.of(early, "what-if"), "first picture", load, 1)
    yield Row("Command to the first step, by Home", first_step, "first picture", load, SAME)


def pages(bench: Bench) -> Iterator[Row]:
    inputs = bench.inputs
    subjects = ("3,000 nodes", inputs.medium(), 3), ("a leaf of 10,000 ops", inputs.leaf(10_000), 7)
    for subject, dump, most in subjects:
        export = command("export", dump, "-o", inputs.folder / "page.html", "--force")
        yield _against_parse(bench, f"`export` of a page, {subject}", "time", export, most)


def profile(bench: Bench) -> Iterator[Row]:
    dump, table = bench.inputs.decoder(SMALL), bench.inputs.profile(1_000_000)
    ours, plain = bench.measure(command("time", dump, "--baseline", table), read_csv(table))
    yield _row("`time`, a profile of a million rows", "time", ours, "`read_csv`", plain, 2)


def keys(bench: Bench) -> Iterator[Row]:
    dumps = bench.inputs.large(), bench.inputs.decoder(SMALL)
    large, small = bench.measure(*map(bench.stepping, dumps))
    yield _moves("30,000 nodes", large, "500 nodes", small)


def explain(bench: Bench) -> Iterator[Row]:
    dumps = map(bench.inputs.decoder, (HUGE, LARGE))
    huge, large = bench.measure(*(command("explain", dump) for dump in dumps))
    for name in ("time", "memory"):
        yield _row(f"`explain`, 300,000 nodes: {name}", name, huge, "30,000", large, TENFOLD)


def cuts(bench: Bench) -> Iterator[Row]:
    dumps = [bench.inputs.one_scope(count) for count in (10_000, 1_000)]
    many, few = bench.measure(*(command("explain", dump) for dump in dumps))
    yield _row("`explain`, one scope with 10,000 cuts", "time", many, "1,000", few, TENFOLD)
    many, few = bench.measure(*map(bench.stepping, dumps))
    yield _row("First picture of that", "load", many, "1,000", few, TENFOLD)
    yield _moves("10,000 cuts", many, "1,000", few)


def waiters(bench: Bench) -> Iterator[Row]:
    dumps = [bench.inputs.one_event(count) for count in (10_000, 1_000)]
    many, few = bench.measure(*(command("explain", dump, "--rules", "2026.09") for dump in dumps))
    yield _row("`explain`, one event with 10,000 waiters", "time", many, "1,000", few, TENFOLD)


def streams(bench: Bench) -> Iterator[Row]:
    dumps = [bench.inputs.streams(count) for count in (200, 20)]
    for heap in ("id", "custom"):
        many, few = bench.measure(*(command("explain", dump, "--heap", heap) for dump in dumps))
        yield _row(f"`explain`, 200 streams, {heap} heap", "time", many, "20 streams", few, SAME)
        many, few = bench.measure(*(bench.stepping(dump, "--heap", heap) for dump in dumps))
        yield _moves(f"200 streams, {heap} heap", many, "20 streams", few)


def ranks(bench: Bench) -> Iterator[Row]:
    folders = map(bench.inputs.ranks, (16, 4))
    many, few = bench.measure(*(command("compare", folder, status=1) for folder in folders))
    yield _row("`compare`, 16 ranks of 3,000 nodes", "time", many, "4 ranks", few, 4)


def long_log(bench: Bench) -> Iterator[Row]:
    inputs = bench.inputs
    dumps = inputs.long_log(), inputs.long_log_archive(), inputs.decoder(SMALL)
    plain, packed, short = bench.measure(*(command("verify", dump) for dump in dumps))
    yield _row("`verify` with an 800 MB log: memory", "memory", plain, "one line", short, SAME)
    yield _row("The same in a `.tar.gz`", "memory", packed, "one line", short, SAME)


def pypto(bench: Bench) -> Iterator[Row]:
    inputs = bench.inputs
    large, small = bench.measure(*(command("tiles", inputs.program(size)) for size in (60, 6)))
    yield _row("`tiles`, a PyPTO program of 60 MB", "time", large, "6 MB", small, TENFOLD)
    large, small = bench.measure(*(bench.stepping(inputs.leaf(ops)) for ops in (500, 50)))
    yield _moves("a leaf of 500 ops", large, "50 ops", small)


def tasks(bench: Bench) -> Iterator[Row]:
    long, short = map(bench.inputs.kernel_run, (100_000, 100))
    ours, plain = bench.against_json_load(command("tasks", long, "--json"), long / TIMES)
    yield _row("`tasks`, a simulated run of 100,000", "time", ours, "`json.load`", plain, 5)
    large, small = bench.measure(*map(bench.stepping, (long, short)))
    yield _row("First picture of that", "load", large, "100 tasks", small, SAME)
    yield _moves("100,000 tasks", large, "100", small)


def ge(bench: Bench) -> Iterator[Row]:
    graphs = [bench.inputs.ge_graph(nodes) for nodes in (15_000, 1_500)]
    large, small = bench.measure(*(command("topo", graph) for graph in graphs))
    yield _row("`topo`, a GE graph of 15,000 nodes", "time", large, "1,500", small, TENFOLD)
    large, small = bench.measure(*map(bench.stepping, graphs))
    yield _row("First picture of that", "load", large, "1,500", small, TENFOLD)
    yield _moves("15,000 GE nodes", large, "1,500", small)
    if model := bench.inputs.real.get("onnx"):
        yield _against_parse(
            bench, f"First picture of `{model.name}`", "load", bench.stepping(model), 3
        )


SUITES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    suite.__name__: suite
    for suite in (
        commands,
        first_picture,
        pages,
        profile,
        keys,
        explain,
        cuts,
        waiters,
        streams,
        ranks,
        long_log,
        pypto,
        tasks,
        ge,
    )
}


def _against_parse(bench: Bench, measure: str, name: str, probe: Probe, most: float) -> Row:
    ours, plain = bench.against_json_load(probe, bench.inputs.large())
    return Row(measure, Amount.of(ours, name), PARSE, Amount.of(plain, "time"), most)


def _moves(subject: str, ours: Figures, against: str, baseline: Figures) -> Row:
    """Of →, Home or End, and a click on the slider, the one that size slows most."""
    rows = (_row(f"A key, {subject}", name, ours, against, baseline, SAME) for name in MOVES)
    return max(rows, key=lambda row: row.ratio)


def _row(
    measure: str, name: str, ours: Figures, against: str, baseline: Figures, most: float
) -> Row:
    return Row(measure, Amount.of(ours, name), against, Amount.of(baseline, name), most)
