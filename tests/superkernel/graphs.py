"""Small builders, and random models for property tests."""

import random

from hypothesis import strategies as st

from skviz.superkernel import Model
from skviz.superkernel.builder import EventHandle

RULE_SETS = ("2026.07", "2026.08", "2026.09")
NEEDS = [(0, 1), (0, 8), (0, 48), (4, 0), (12, 0), (20, 0), (8, 8), (8, 16), (24, 48)]


def nodes_of(run):
    return [scope.nodes for scope in run.scopes]


def one_stream(**options):
    model = Model(**options)
    return model, model.stream()


def signal(model, source, *targets, **event_options):
    """A notify on one stream and a wait on each of the others. Returns the waits."""
    event = model.event(**event_options)
    source.notify(event)
    return [target.wait(event) for target in targets]


def reset_events(model):
    """Reset every event at the end, as a model must if events cross super kernels."""
    stream = model.stream()
    for number in sorted({n.event for n in model.nodes if n.is_event and not n.value_task}):
        stream.reset(EventHandle(number))
    return model


def event_without_reset():
    """A notify that is kept in a super kernel, since a copy parts it from its wait."""
    model, stream = one_stream()
    event = model.event()
    stream.kernel(vector=1)
    stream.notify(event)
    stream.task()
    stream.wait(event)
    return model


def random_model(seed):
    rng = random.Random(seed)
    model = Model(
        rules=rng.choice(RULE_SETS),
        heap=rng.choice(["id", "custom"]),
        task_breaker_bypass=rng.random() < 0.3,
        value_breaker_bypass=rng.randrange(4),
        per_op=rng.random() < 0.05,
    )
    streams = [model.stream() for _ in range(rng.randint(1, 5))]
    events, regions = [], []
    for _ in range(rng.randint(1, 60)):
        _add_random_task(rng, model, rng.choice(streams), events, regions)
    for name in regions:
        streams[0].end(name)
    return reset_events(model) if rng.random() < 0.9 else model


def _add_random_task(rng, model, stream, events, regions):
    roll = rng.random()
    if roll < 0.5:
        cube, vector = rng.choice(NEEDS)
        facts = {"schedule_mode": rng.random() < 0.1, "has_entry": rng.random() > 0.1}
        stream.kernel(rng.choice(["Add", "MatMul", "Cast"]), cube=cube, vector=vector, **facts)
    elif roll < 0.68:
        is_value = rng.random() < 0.2
        events.append(model.address() if is_value else model.event(external=rng.random() < 0.1))
        if rng.random() < 0.95:
            stream.notify(events[-1])
    elif roll < 0.9 and events:
        stream.wait(rng.choice(events[-3:]))
    elif roll < 0.94:
        stream.task()
    elif roll < 0.97 or not regions:
        regions.append(rng.choice(["a", "b", None]))
        stream.begin(regions[-1])
    else:
        stream.end(regions.pop())


models = st.integers(0, 10**6).map(random_model)
