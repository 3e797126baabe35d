"""Doing what a snippet says gives the launches that it promises."""

import json
import random
import re
import shlex
from itertools import count, takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from skviz.common.options import as_arguments
from skviz.superkernel import Model, advise, replay
from skviz.superkernel.advice.region_remedies import exclude
from tests.superkernel.graphs import models, one_stream, reset_events, signal

CALL = re.compile(r"([-+]) torch\.npu\.super_kernel_scope_begin\((.*)\)")
FLUSHES = {"dcci_after_kernel_end": '[".*"]'}


def program(seed, options=None, new_name=lambda name, _outer: name):
    """A model's code. `new_name` is the user's edit of it, and gives False for a removed region."""
    rng = random.Random(seed)
    drawn = {
        "heap": rng.choice(["id", "custom"]),
        "task_breaker_bypass": rng.random() < 0.3,
        "value_breaker_bypass": rng.randrange(2),
    }
    model = Model(**(drawn if options is None else options))
    main, side = model.stream(), model.stream()

    def region(name, outer, depth):
        name = new_name(name, outer)
        if name:
            main.begin(name)
        for _ in range(rng.randint(1, 4)):
            main.kernel("MatMul", cube=rng.choice([4, 8]))
            roll = rng.random()
            if roll < 0.2:
                signal(model, main, side)
                side.task()
                signal(model, side, main)
            elif roll < 0.35:
                address = model.address()
                main.notify(address)
                main.wait(address)
            elif roll < 0.55 and not depth:
                region(rng.choice(["expert", "expert_7", "layer_0_attn"]), name or outer, 1)
        if name:
            main.end(name)

    for layer in range(rng.randint(2, 4)):
        region(rng.choice([f"layer_{layer}", f"layer_{layer}", "head"]), None, 0)
    return reset_events(model)


def as_torch_npu_reads(snippet):
    """Each call starts from the defaults, and Python keeps the last of two equal keys."""
    lines = [line[2:] for line in snippet.splitlines() if line[0] == "+" and "torch." not in line]
    if not lines:
        return None
    options = eval("{" + "\n".join(lines) + "}")["super_kernel_optimize_options"]
    bypasses = options.get("aggressive_opt_strategies", {})
    return {
        "heap": "custom" if options.get("auto_op_parallel") else "id",
        "task_breaker_bypass": bool(bypasses.get("task_breaker_bypass")),
        "value_breaker_bypass": bypasses.get("value_breaker_bypass", 0),
    }


def as_the_author_edits(snippet):
    changes = []
    for sign, argument in CALL.findall(snippet):
        if sign == "-":
            changes.append([re.escape(json.loads(argument)).replace(r"\*", ".*"), "False"])
        else:
            changes[-1][1] = argument

    def new_name(name, outer):
        new = next((new for old, new in changes if re.fullmatch(old, name)), None)
        return name if new is None else eval(new, {"outer_name": outer})

    return new_name


@given(seed=st.integers(0, 10**6))
@settings(max_examples=25)
def test_options_and_regions_written_as_advised_give_the_promised_launches(seed):
    advisor = advise(program(seed), allow="bypass")

    for trial in [advisor.plan, *advisor.advice]:
        snippet = trial.snippet
        if "Only the regions" not in snippet and "rebuild" not in trial.needs:
            edited = program(seed, as_torch_npu_reads(snippet), as_the_author_edits(snippet))
            assert replay(edited).launches.after == trial.launches.after, snippet


@given(model=models)
@settings(max_examples=15)
def test_every_entry_replays_to_its_launches_under_a_title_of_its_own(model):
    dump = replace(model.dump(), marks=())  # as if read from files, so regions hide task groups
    advisor = advise(dump, allow="bypass,rebuild,excluded")

    for trial in [advisor.plan, *advisor.advice]:
        assert replay(dump, **trial.changes).launches == trial.launches
        if trial.if_fusible:
            assert replay(dump, **trial.changes_if_fusible).launches == trial.if_fusible
    titles = [trial.title for trial in advisor.advice]
    credited = [trial.title for trials in advisor.by_finding.values() for trial in trials]
    assert (len(set(titles)), len(set(credited))) == (len(titles), len(credited))


def launches_of(kernels, regions):
    """A model's code, and its kernels' ids. A region is its name, first kernel and last kernel."""
    model, stream = one_stream()
    ids = []
    for place, name in enumerate(kernels):
        for region in (each[0] for each in regions if each[1] == place):
            stream.begin(region)
        ids.append(stream.kernel(name, vector=8))
        for region in (each[0] for each in regions if each[2] == place):
            stream.end(region)
    return model, ids


def place_named(line, ids):
    """The kernels' names in a comment, and their places if it lists them all."""
    listed = [ids.index(int(each)) for each in re.findall(r"#(\d+)", line)]
    return re.findall(r"(\w+) with 8 blocks", line), None if "more)" in line else listed


def with_some_changed(lines, kernels, ids, regions):
    chosen = None
    for line in lines:
        if "Only the regions" in line:
            chosen = []
        elif line.startswith("# - ") and chosen is not None:
            names, only = place_named(line, ids)
            for each in regions:
                ends = [kernels[place] for place in dict.fromkeys(each[1:])]
                chosen += [each] if (each[1] in only if only else ends == names) else []
        elif (call := CALL.match(line)) and call[1] == "-":
            pool, chosen = regions if chosen is None else chosen, None
            old = [each for each in pool if each[0] == eval(call[2])]
            regions = [each for each in regions if each not in old]
        elif call:
            regions += [[eval(call[2]), *each[1:]] for each in old]
    return regions


def with_calls_moved(lines, kernels, ids, regions):
    named = (range(first, last + 1) for name, first, last in regions if name)
    free = set(range(len(kernels))).difference(*named)
    regions = [list(each) for each in regions]
    for line in lines:
        if move := re.match(r"# - super_kernel_scope_(begin|end)\((.*?)\)", line):
            names, only = place_named(line, ids)
            side, step = (1, -1) if move[1] == "begin" else (2, 1)
            for region in (each for each in regions if each[0] == eval(move[2])):
                for place in takewhile(free.__contains__, count(region[side] + step, step)):
                    if place in only if only else [kernels[place]] == names:
                        region[side] = place
    return regions


def test_a_change_to_some_regions_or_a_moved_call_gives_the_promised_launches():
    headings = set()
    for seed in range(60):
        rng = random.Random(seed)
        kernels, regions = [], []
        for _ in range(rng.randint(3, 7)):
            first = len(kernels)
            kernels += rng.choices("AB", k=rng.randint(1, 2))
            if rng.random() < 0.75:
                regions.append([rng.choice(["layer", "layer", None]), first, len(kernels) - 1])
        model, ids = launches_of(kernels, regions)
        advisor = advise(model, allow="excluded")

        for trial in [advisor.plan, *advisor.advice]:
            lines = trial.unwrapped_lines
            changed = with_some_changed(lines, kernels, ids, regions)
            edited, _ = launches_of(kernels, with_calls_moved(lines, kernels, ids, changed))
            assert replay(edited).launches.after == trial.launches.after, (seed, lines)
            headings.update(lines)
    assert {"# Only the regions that hold:", "# Move these calls:"} <= headings


def with_a_copy(**recorded):
    model = Model(value_breaker_bypass=1)
    main, side = model.stream(), model.stream()
    with main.region("full_model"):
        main.kernel(vector=1)
        signal(model, main, side)
        side.task()
        signal(model, side, main)
        main.kernel(vector=1)
    return replace(reset_events(model).dump(), recorded_options=recorded)


def test_the_dictionaries_keep_all_that_the_user_had_set():
    recorded = {
        "split_mode": "2",
        "preload_code": "1",
        "dcci_disable_on_kernel": '[".*MatMul.*"]',
        "opt_extend_option": '{"k": ["a", "b"], "k2": ["c"]}',
        "aggressive_opt_strategies.eventBreakerBypass": "1",
        "inner_options.simt_op_support": "true",
        "debug_sync_all": "1",
    }

    assert advise(with_a_copy(**recorded), allow="bypass").plan.options == {
        "super_kernel_optimize_options": {
            "split_mode": 2,
            "dcci_disable_on_kernel": [".*MatMul.*"],
            "opt_extend": "k=a,b:k2=c",
            "aggressive_opt_strategies": {
                "event_breaker_bypass": 1,
                "task_breaker_bypass": 1,
                "value_breaker_bypass": 1,
            },
        },
        "super_kernel_debug_options": {"debug_sync_all": 1},
    }


def test_turning_per_op_mode_off_drops_the_check_that_it_turned_on():
    model, stream = one_stream(per_op=True)
    stream.kernel(vector=1), stream.kernel(vector=1)
    recorded = {"debug_per_op_max_core_num": "1", "debug_cross_core_sync_check": "1"}

    plan = advise(replace(model.dump(), recorded_options=recorded)).plan

    assert plan.options["super_kernel_debug_options"] == {"debug_per_op_max_core_num": 0}


def test_a_user_of_vllm_ascend_is_told_which_call_to_edit():
    snippet = advise(with_a_copy(**FLUSHES), allow="bypass").plan.snippet

    assert "vllm_ascend/compilation/acl_graph.py" in snippet
    assert "torch_npu 26.1.0" in snippet
    assert "+ optimize_options={" in snippet
    assert '"dcci_after_kernel_end": [".*"]' in snippet


@pytest.mark.parametrize("allow", ["", "rebuild", "excluded"])
def test_the_arguments_stay_short_however_many_places_change(allow):
    model, stream = one_stream()
    for _ in range(150):
        stream.kernel("Sync", vector=4, schedule_mode=True)
        stream.kernel("Add", vector=8)
        signal(model, stream, stream, external=True)
        stream.kernel("Sync", vector=16, schedule_mode=True)
        stream.kernel("Add", vector=16)
        with stream.region(None):
            stream.kernel("Sampler", vector=16)

    advisor = advise(model, allow=allow)

    commands = [shlex.join(as_arguments(each.changes)) for each in [advisor.plan, *advisor.advice]]
    assert len(commands) > 3
    assert max(map(len, commands)) < 250


def test_an_exclusion_gives_each_launch_a_region_as_its_code_does():
    model, stream = one_stream()
    kernels = [stream.kernel(name, vector=1) for name in "ABA"]

    changes = exclude(replay(model), kernels[:2]).changes

    assert len(replay(model, **changes).regions.spans) == 2
