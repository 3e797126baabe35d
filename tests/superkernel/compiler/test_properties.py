"""What holds for every model."""

from contextlib import suppress

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple, replace

from skviz.common.trace import Action
from skviz.errors import UsageError
from skviz.superkernel import Dump, advise, explain, replay
from skviz.superkernel.model.edits import apply_edits
from skviz.superkernel.model.evidence import StreamState
from skviz.superkernel.model.graph import build_graph, edited_graph
from skviz.superkernel.model.scopes import runs_of
from skviz.superkernel.reports.split_json import split_json
from tests.superkernel.graphs import models

EDITS = [
    *("blocks:0-9=3", "schedule-mode:0-7=on", "schedule-mode:*=off", "rebuild:*", "rename:*=a"),
    *("internal:0-30", "reset:0-9", "remove:unnamed", "exclude:2-4", "widen:*", "inherit:*"),
    "pick:0-3",
]


@given(models)
def test_no_node_is_in_two_scopes_and_runs_are_contiguous(model):
    run = replay(model)

    for result in run.passes:
        nodes = [node for scope in result.scopes for node in scope.nodes]
        assert len(nodes) == len(set(nodes))
        for scope in result.scopes:
            for members in runs_of(run.graph, scope.nodes).values():
                positions = [run.graph.nodes[node].position for node in members]
                assert positions == list(range(positions[0], positions[-1] + 1))


@given(models)
def test_the_last_state_of_the_trace_is_the_result(model):
    run = replay(model)

    state = run.trace.state_at(len(run.trace.steps) - 1)

    assert set(state["scopes"].values()) == set(run.scopes)
    standings = enumerate(run.final_standings)
    assert state["unfusible"] == {node: each for node, each in standings if not each.fusible}


@given(models)
def test_jumping_to_a_step_equals_walking_there(model):
    trace = replay(model).trace

    for number, (_, state) in enumerate(trace.walk()):
        if number % 7 == 0:
            assert trace.state_at(number) == state


@given(models)
def test_the_candidates_of_a_pick_are_the_ready_streams(model):
    for step, state in replay(model, per_op=False).trace.walk():
        if step.action is Action.PICK:
            ready = [c.node for c in state["streams"].values() if c.state is StreamState.READY]
            assert step.node in ready
            assert len(ready) == step.facts.candidates


@given(models)
def test_neither_recording_nor_saving_the_dump_changes_the_result(model):
    saved = msgspec.json.decode(msgspec.json.encode(model.dump()), type=Dump)

    assert split_json(replay(saved, record=False)) == split_json(replay(model))


@given(models)
def test_picking_without_a_trace_leaves_the_same_scopes_and_cursors_after_every_pass(model):
    def passes(record):
        run = replay(model, record=record)
        scopes = (scope for result in run.passes for scope in result.scopes)
        ends = [(each.nodes, each.flags, each.stops, each.break_info[:3]) for each in scopes]
        return ends, [each.order for each in run.rounds]

    assert passes(record=False) == passes(record=True)


@given(models)
def test_a_run_without_a_trace_points_at_the_steps_of_one_with_it(model):
    def steps(run):
        scopes = (scope for result in run.passes for scope in result.scopes)
        cuts = (cut.step for each in run.rounds for cut in each.cuts)
        lives = [(each.birth_step, each.end_step, each.post and each.post.step) for each in scopes]
        return lives, list(cuts), run.phases, run.failure and run.failure.step

    recorded = replay(model)

    assert steps(replay(model, record=False)) == steps(recorded)
    assert recorded.phases == recorded.trace.phases
    assert recorded.last_step == len(recorded.trace.steps) - 1


@given(models, st.lists(st.sampled_from(EDITS), min_size=1, max_size=3))
def test_an_edited_graph_is_the_one_built_from_nothing(model, edits):
    def facts(graph):
        regions = graph.regions(reuses_names=True)
        return (
            astuple(replace(graph, found_regions={})),
            graph.has_forced_picks,
            regions.flags,
            regions.reasons,
        )

    graph = model.dump().graph
    facts(graph)  # so that it has something cached
    with suppress(UsageError):
        nodes = apply_edits(graph.nodes, edits)

        assert facts(edited_graph(graph, nodes)) == facts(build_graph(nodes, len(graph.streams)))


@given(models)
def test_every_end_and_every_node_has_a_sentence(model):
    run = replay(model)
    why = explain(run)

    assert all(causes for causes in why.causes)
    assert all(why.text(cause.phrase) for causes in why.causes for cause in causes)
    assert all(why.text(why.fate(node).phrase) for node in range(len(run.graph.nodes)))
    if run.compiles:
        assert len(why.unfused) == run.launches.alone


@settings(max_examples=20)
@given(models)
def test_all_advice_lowers_the_launches_as_it_says(model):
    now = replay(model).launches.after
    advisor = advise(model)

    for trial in advisor.advice:
        assert replay(model, **trial.changes).launches == trial.launches
        assert now is None or trial.launches.after < now
    assert replay(model, **advisor.plan.changes).launches == advisor.plan.launches
