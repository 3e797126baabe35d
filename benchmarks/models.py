"""Made-up SuperKernel models: one like a real decoder, and three of extreme shapes."""

import hashlib
import random
from itertools import count

from skviz.superkernel.builder import EventHandle, Model, Stream
from skviz.superkernel.model.dump import Dump

LAYERS = 76
CHANCE_OF_AN_ODDITY = 0.15

# A kernel is its name, its cube and vector cores, and whether it is in schedule mode.
Kernel = tuple[str, int, int, bool]
ATTENTION = [
    ("AddRmsNorm", 0, 16, False),
    ("DynamicQuant", 0, 16, False),
    ("MlaProlog", 24, 48, True),
    ("FusedAttention", 24, 48, True),
    ("BatchMatMul", 16, 0, False),
    ("DynamicQuant", 0, 16, False),
    ("QuantMatMul", 24, 48, False),
]
SHARED_EXPERT = [
    ("DynamicQuant", 0, 16, False),
    ("QuantMatMul", 8, 0, False),
    ("SwigluQuant", 0, 16, False),
    ("QuantMatMul", 8, 16, False),
]
ROUTED_EXPERTS = [
    ("MatMul", 8, 0, False),
    ("GatingTopK", 0, 16, False),
    ("Cast", 0, 1, False),
    ("Dispatch", 0, 48, True),
    ("GroupedMatMul", 24, 48, False),
    ("SwigluQuant", 0, 48, False),
    ("GroupedMatMul", 24, 48, False),
]
COMBINATION = [("Combine", 0, 48, True), ("Muls", 0, 8, False), ("Add", 0, 16, False)]


class _Decoder:
    def __init__(self, seed: int) -> None:
        self.model = Model(heap="custom")
        self.main, self.expert, self.prefetch, self.copies = (self.model.stream() for _ in range(4))
        self.events: list[EventHandle] = []
        self._chance = random.Random(seed)

    def layer(self, name: str) -> None:
        with self.main.region(name):
            self._side_task(self.prefetch)
            _launch(self.main, ATTENTION)
            self._side_task(self.copies)
            if self._is_odd():
                self.main.kernel(_built("TritonRope"), vector=8, has_entry=False)
            self.expert.wait(self._signal(self.main))
            if self._is_odd():
                with self.expert.region("shared_expert"):
                    _launch(self.expert, SHARED_EXPERT)
            else:
                _launch(self.expert, SHARED_EXPERT)
            expert_is_done = self._signal(self.expert)
            _launch(self.main, ROUTED_EXPERTS)
            if self._is_odd():
                self.main.kernel(_built("AllReduce"), vector=8, schedule_mode=True)
            self.main.wait(expert_is_done)
            _launch(self.main, COMBINATION)

    def _is_odd(self) -> bool:
        return self._chance.random() < CHANCE_OF_AN_ODDITY

    def _side_task(self, side: Stream) -> None:
        if self._is_odd():
            side.wait(self._signal(self.main))
            side.task()
            self.main.wait(self._signal(side))

    def _signal(self, stream: Stream) -> EventHandle:
        self.events.append(self.model.event())
        stream.notify(self.events[-1])
        return self.events[-1]


def decoder(nodes: int, seed: int = 0) -> Dump:
    """Decoding steps of a mixture of experts on four streams, with a region for each layer."""
    built, layers = _Decoder(seed), count()
    while len(built.model.nodes) + len(built.events) < nodes:
        built.layer(f"layer_{next(layers) % LAYERS}")
    for event in built.events:
        built.main.reset(event)
    return built.model.dump()


def one_scope(cuts: int) -> Dump:
    """One scope that is cut that often: half the times for schedule mode, half for deadlocks."""
    model = Model()
    main, side = model.stream(), model.stream()
    events = [model.event() for _ in range(cuts // 2)]
    for event in events:
        side.kernel(_built("TritonRope"), cube=20, has_entry=False)
        side.notify(event)
    for _ in range(cuts // 4):
        main.kernel(_built("AllReduce"), vector=4, schedule_mode=True)
        main.kernel(_built("Softmax"), vector=48)
    for event in events:
        main.kernel(_built("MatMul"), cube=8)
        main.wait(event)
    for event in events:
        main.reset(event)
    return model.dump()


def one_event(waiters: int) -> Dump:
    """Scopes on two streams that all wait for one event. Every third is too wide for a sibling."""
    model = Model(rules="2026.09")
    source, *lanes = (model.stream() for _ in range(3))
    event = model.event()
    source.kernel(_built("TritonRope"), vector=8, has_entry=False)
    source.notify(event)
    for number in range(waiters):
        lane = lanes[number % 2]
        with lane.region(f"layer_{number % LAYERS}"):
            lane.kernel(_built("MatMul"), cube=8 if number % 3 else 16)
            lane.wait(event)
            lane.kernel(_built("BatchMatMul"), cube=8)
    source.reset(event)
    return model.dump()


def many_streams(streams: int, nodes: int) -> Dump:
    """Streams that take turns, so that all are on the heap at once, and now and then meet."""
    chance, model = random.Random(0), Model()
    lanes = [model.stream() for _ in range(streams)]
    while len(model.nodes) < nodes:
        for lane in lanes:
            _launch(lane, [chance.choice(SHARED_EXPERT)])
            if chance.random() < CHANCE_OF_AN_ODDITY:
                event = model.event()
                lane.notify(event)
                chance.choice([other for other in lanes if other is not lane]).wait(event)
    return model.dump()


def _launch(stream: Stream, kernels: list[Kernel]) -> None:
    for name, cube, vector, schedule_mode in kernels:
        stream.kernel(_built(name), cube=cube, vector=vector, schedule_mode=schedule_mode)


def _built(name: str) -> str:
    return f"{name}_{hashlib.sha256(name.encode()).hexdigest()[:32]}_1"
