import copy

from hypothesis import given
from hypothesis import strategies as st

from skviz.common.trace import Action, Span, Trace

changes = st.lists(st.tuples(st.integers(0, 4), st.none() | st.integers(0, 2)), max_size=4)


def traced(changes_before_each_step):
    trace = Trace()
    track = trace.track("values")
    for batch in changes_before_each_step:
        for key, value in batch:
            track.drop(key) if value is None else track.set(key, value)
        trace.add(Action.PICK, "ANY")
    return trace


@given(st.lists(changes, max_size=12))
def test_jumping_to_a_step_equals_walking_there(changes_before_each_step):
    trace = traced(changes_before_each_step)

    walked = [copy.deepcopy(state) for _, state in trace.walk()]

    assert walked == [trace.state_at(step) for step in range(len(trace.steps))]


def test_a_value_that_no_step_saw_has_no_span():
    trace = Trace()
    track = trace.track("values")
    track.set(1, "overwritten")
    track.set(1, "seen")
    trace.add(Action.PICK, "ANY")
    track.set(2, "too late")

    assert list(track.spans()) == [Span(0, 1, 1, "seen")]
