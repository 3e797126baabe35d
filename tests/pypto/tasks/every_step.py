"""The simulator's dispatch in the plainest way, which visits every step that the real one does."""

from collections import Counter, deque
from types import SimpleNamespace


class EveryStep:
    def __init__(self, record, config, timings):
        self.record, self.config = record, config
        self.timing = [timings[kind] for kind in record.kind_of]
        self.queues = {"AIC": deque(), "AIV": deque(), "HUB": deque()}
        self.unmet = Counter(task for tasks in record.successors for task in tasks)
        self.schedulers = [self.scheduler(number) for number in range(config.schedulers)]
        self.batches = sorted(set(record.batches))
        self.held, self.placed, self.open = {}, {}, 0

    def scheduler(self, number):
        cubes, vectors = self.config.cubes_each, self.config.vectors_each
        first = self.config.schedulers * cubes + number * vectors
        cores = {number * cubes + each: "AIC" for each in range(cubes)}
        cores |= {first + each: "AIV" for each in range(vectors)}
        lists = {"pending": deque(), "released": deque()}
        return SimpleNamespace(
            cores=cores, poll_end=0, dispatch_end=0, clock=0, added=False, **lists
        )

    def run(self):
        """Each task's core, start and end, and the total."""
        before, now = 0, 542
        while True:
            asked = self.step(now, now - before)
            if not self.open and not self.batches:
                return self.placed, now
            before, now = now, min(cycle for cycle in (*asked, *self.events()) if cycle > now)

    def step(self, now, elapsed):
        for each in self.schedulers:
            if each.released:
                self.enqueue(each.released.popleft())
        if not self.open:
            batch = self.batches.pop(0)
            tasks = [task for task, its in enumerate(self.record.batches) if its == batch]
            self.open = len(tasks)
            for task in tasks:
                if not self.unmet[task]:
                    self.enqueue(task)
        asked = [cycle for each in self.schedulers if self.open for cycle in self.act(each, now)]
        for each in self.schedulers:
            each.clock += 0 if each.added else elapsed
            each.added = False
            while each.pending and each.pending[0][0] <= each.clock:
                each.released.append(each.pending.popleft()[1])
        return asked

    def enqueue(self, task):
        self.queues[self.record.kinds[self.record.kind_of[task]].core_type].append(task)

    def act(self, scheduler, now):
        if now < scheduler.poll_end:
            return [scheduler.poll_end]
        if now < scheduler.dispatch_end:
            return [scheduler.dispatch_end]
        if now > scheduler.poll_end:
            return self.poll(scheduler, now)
        if any(core not in self.held for core in scheduler.cores):
            return self.dispatch(scheduler, now)
        return [now + 1 for core in scheduler.cores if self.has_ended(core, now)]

    def has_ended(self, core, now):
        return core in self.held and self.placed[self.held[core]][2] < now

    def poll(self, scheduler, now):
        asked, offset = [], 0
        for core in scheduler.cores:
            offset += self.config.poll_delay
            if self.has_ended(core, now):
                offset = self.resolve(scheduler, self.held.pop(core), offset)
                asked.append(now + offset)
        scheduler.poll_end = now + offset
        return [*asked, scheduler.poll_end]

    def dispatch(self, scheduler, now):
        while self.queues["HUB"]:
            self.resolve(scheduler, self.queues["HUB"].popleft(), 0)
        scheduler.dispatch_end = now
        for core, kind in scheduler.cores.items():
            if core not in self.held and self.queues[kind]:
                self.held[core] = task = self.queues[kind].popleft()
                scheduler.dispatch_end += self.config.dispatch_delay
                start = scheduler.dispatch_end + 1
                self.placed[task] = (core, start, start + self.timing[task].cycles)
        return [max(scheduler.dispatch_end, now + 1)]

    def resolve(self, scheduler, task, offset):
        self.open -= 1
        for successor in self.record.successors[task]:
            offset += self.config.resolve_delay
            self.unmet[successor] -= 1
            if not self.unmet[successor]:
                scheduler.pending.append((scheduler.clock + offset, successor))
                scheduler.added = True
        return offset

    def events(self):
        first_ends = {}
        for task, (_, _, end) in self.placed.items():
            leaf = self.timing[task].hash
            first_ends[leaf] = min(end, first_ends.get(leaf, end))
        for task, (_, start, end) in self.placed.items():
            yield from (start - 1, start, end, end + 1)
            if first_ends[self.timing[task].hash] >= start:
                yield from (start + cycle for cycle in self.timing[task].inner_events)
