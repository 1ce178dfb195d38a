# SPDX-License-Identifier: MIT
"""Seeded random sequences of GL calls and faults, against a model of what the status may be.

CROCUS_TEST_SEEDS=N runs N sequences in each configuration, and CROCUS_TEST_FIRST_SEED moves them.
The values themselves are always held against the simulator's log.
"""

import os
import random
import time
from dataclasses import dataclass

import pytest

from support.gl_cases import (COMPUTE, LONG, PREEMPTING, RENDER, STATISTICS_GROUP,
                              has_reports_per_context, set_counters)
from support.gl_queries import STATUS_COUNTERS
from support.true_values import Status

FIRST_SEED = int(os.environ.get("CROCUS_TEST_FIRST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("CROCUS_TEST_SEEDS", 2)))
STEPS = 300
MAX_CONTEXTS = 3
MAX_MONITORS = 8
# On Gen12, a context gives the OA unit up after this long.
IDLE_S = 0.1

SETS = [None, RENDER, RENDER, COMPUTE]
HARMLESS_FAULTS = ["foreign=0", "foreign=1ms", "eintr_every=0", "eintr_every=3", "eintr_reads=5",
                   "race_add=1", "race_open=remove", "race_open=reuse", "remove_set=all",
                   "reuse_id=all", "squat_set=all", "advance=1min"]
REPORT_FAULTS = ["lose_reports=1000", "lose_buffer=1", "malformed=zero-size", "lose_for=20s"]
# The judge accepts "preempted" only if the log shows it.
RIVALS = ["rival=0", "rival=0", "rival=100ms,timeslice=100ms", "preempt=1", "preempt=2",
          "preempt_store=3", "preempt_store=30", "preempt_for=1ns", "preempt_for=5ms"]


@dataclass(eq=False)
class Tracked:
    monitor: object
    set: str
    active: bool = False
    ended: bool = False
    at_begin: Status = None
    was_reset: bool = False
    ran_long: bool = False
    dispatched: bool = False
    values: dict = None


class Model:
    """One thread uses all contexts, so the OA unit's state follows from the order of the calls."""

    def __init__(self, client, rng, beside_a_rival=False):
        self.client = client
        self.beside_a_rival = beside_a_rival
        self.resets = 0
        self.switched_s = 0
        self.rng = rng
        self.gl = client.context()
        self.tracked = []
        self.loaded = None
        self.holders = set()
        self.held_elsewhere = False
        self.reports_at_risk = False
        self.checked = []
        self.preempts = client.log.description["verx10"] >= 90
        self.one_context = has_reports_per_context(client)

    def pick(self, condition=lambda each: True):
        fitting = [each for each in self.tracked
                   if each.monitor.context is self.gl and condition(each)]
        return self.rng.choice(fitting) if fitting else None

    def active_here(self):
        return [each for each in self.tracked if each.active and each.monitor.context is self.gl]

    def users(self):
        return [each for each in self.tracked
                if each.active and each.set and each.at_begin == Status.EXACT]

    def let_go(self):
        """A context holds the stream from its first use until its last monitor of a set goes."""
        self.holders &= {each.monitor.context for each in self.tracked
                         if each.set and (each.active or each.ended)}
        if not self.holders:
            self.loaded = None

    def status_at_begin(self, symbol):
        if symbol is None:
            return Status.EXACT
        users = self.users()
        if self.one_context:
            if any(each.monitor.context is not self.gl for each in users):
                time.sleep(max(0, self.switched_s + 1.2 * IDLE_S - time.monotonic()))
            users = [each for each in users if each.monitor.context is self.gl]
        if users and users[0].set != symbol:
            return Status.BUSY
        wanted = symbol, self.one_context and self.gl
        if wanted != self.loaded:
            self.loaded = None if self.held_elsewhere else wanted
        if self.loaded is None:
            return Status.HELD
        self.holders.add(self.gl)
        return Status.EXACT

    def counters(self, symbol):
        """The raw counter makes it this set and no other."""
        statistics = self.rng.sample(self.gl.groups[STATISTICS_GROUP].listed, 3)
        if symbol is None:
            return statistics
        return [*set_counters(self.gl, symbol), "B0", *statistics[:self.rng.randrange(4)]]

    def create(self):
        if len(self.tracked) < MAX_MONITORS:
            symbol = self.rng.choice(SETS)
            self.tracked.append(Tracked(self.gl.monitor(*self.counters(symbol)), symbol))

    def select(self):
        if each := self.pick(lambda each: not each.active):
            each.monitor.select(*each.monitor.selected.values(), enable=False)
            each.set, each.ended = self.rng.choice(SETS), False
            each.monitor.select(*self.counters(each.set), *STATUS_COUNTERS)
            self.gl.drain()
            self.let_go()

    def begin(self):
        if each := self.pick(lambda each: not each.active):
            each.at_begin = self.status_at_begin(each.set)
            each.was_reset = each.ran_long = each.dispatched = False
            each.monitor.begin()
            each.active, each.ended, each.values = True, False, None

    def end(self):
        if each := self.pick(lambda each: each.active):
            each.monitor.end()
            each.active, each.ended = False, True

    def statuses(self, each):
        if each.was_reset:
            return [Status.GPU_RESET]
        return self.statuses_of_the_unit(each) + [Status.PREEMPTED] * self.preempts

    def statuses_of_the_unit(self, each):
        # A lost buffer restarts the counters, under short spans too.
        needed_reports = each.ran_long or self.client.log.events("buffer_lost")
        if not each.set or each.at_begin != Status.EXACT:
            return [each.at_begin]
        statuses = [Status.EXACT]
        # From Gen9 the stream has reports of one context's rendering at most.
        if needed_reports and (self.reports_at_risk or self.preempts):
            statuses.append(Status.REPORTS_LOST)
        # Without its clock, a global unit that has counted nothing yet looks like a hidden one.
        if self.one_context and "unknowns=1" in self.client.options:
            statuses.append(Status.UNREADABLE)
        if self.one_context and each.dispatched:
            statuses = [Status.COMPUTE_UNCOUNTED, *statuses[1:]]
        return statuses

    def check(self, each):
        if each.values is None:
            result = each.monitor.check(*self.statuses(each))
            each.values = result.values
            self.checked.append(result.status)
        assert each.monitor.read() == each.values

    def read(self):
        if each := self.pick(lambda each: each.ended):
            self.check(each)

    def poll(self):
        if each := self.pick(lambda each: each.ended):
            if each.monitor.available():
                self.check(each)
            else:
                assert each.values is None

    def delete(self):
        if each := self.pick():
            each.monitor.delete()
            self.tracked.remove(each)
            self.gl.drain()
            self.let_go()

    def dispatch(self):
        self.gl.dispatch()
        for each in self.active_here():
            each.dispatched = True

    def work(self):
        self.rng.choice([self.gl.draw, self.gl.draw, self.dispatch, self.gl.clear, self.gl.blit,
                         self.gl.barrier, lambda: self.gl.draw(indexed=True)])()

    def fill_batch(self):
        self.gl.draw(times=self.rng.randrange(200, 700))

    def long_work(self):
        self.gl.flush()
        # The log has two events for each preemption.
        times = ["5ms", "20ms"] if self.beside_a_rival else ["50ms", "200ms", "8s", LONG]
        self.client.set(f"next_draw={self.rng.choice(times)}")
        self.rng.choice([self.gl.draw, self.dispatch])()
        self.gl.finish()
        for each in self.active_here():
            each.ran_long = True

    def flush(self):
        self.rng.choice([self.gl.flush, self.gl.finish])()

    def switch_context(self):
        self.gl.finish() if self.one_context else self.gl.flush()
        self.switched_s = time.monotonic()
        if len(self.client.contexts) < MAX_CONTEXTS:
            self.client.context(self.client.screen() if self.rng.random() < 0.5 else None)
        self.gl = self.rng.choice(self.client.contexts)

    def destroy_context(self):
        self.tracked = [each for each in self.tracked if each.monitor.context is not self.gl]
        self.gl.destroy()
        self.let_go()
        self.gl = self.client.contexts[0] if self.client.contexts else self.client.context()

    def fault(self):
        self.gl.drain()
        if self.rng.random() < 0.3:
            self.held_elsewhere = not self.held_elsewhere and self.loaded is None
            self.client.set(f"oa_held={int(self.held_elsewhere)}")
        elif self.rng.random() < 0.15:
            self.reports_at_risk = True
            self.client.set(self.rng.choice(REPORT_FAULTS))
        elif self.preempts and not self.beside_a_rival and self.rng.random() < 0.5:
            self.client.set(self.rng.choice(RIVALS))
        else:
            self.client.set(self.rng.choice(HARMLESS_FAULTS))

    def reset(self):
        """One draw hangs, and the next is in the batch that the kernel rejects."""
        # The module follows only contexts that have measured. Any other's reset is as foreign as
        # another process's, and test_gl_upkeep.py has those.
        with self.gl.monitor() as first:
            pass
        first.delete()
        self.gl.finish()
        self.client.set("reset=1")
        self.resets += 1
        for _ in range(2):
            self.gl.draw()
            self.gl.finish()
        for each in self.active_here():
            each.was_reset = True
            # It has lost its claim on the set if its context had the filter, which is not modelled.
            if self.preempts:
                each.monitor.end()
                each.active, each.ended = False, True

    def run(self):
        weights = {self.create: 6, self.select: 1, self.begin: 10, self.end: 10, self.read: 5,
                   self.poll: 4, self.delete: 3, self.work: 20, self.fill_batch: 0.3,
                   self.long_work: 1, self.flush: 4, self.switch_context: 2,
                   self.destroy_context: 0.3, self.fault: 3, self.reset: 0.3}
        for step in self.rng.choices(list(weights), list(weights.values()), k=STEPS):
            step()

        for each in self.tracked:
            if each.active:
                each.monitor.end()
            if each.active or each.ended:
                self.check(each)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_sequence(boot_all, seed, request):
    client = boot_all("speed=10000,idle_speed=1,rates=worst,enable_cost=0")
    model = Model(client, random.Random(request.node.name))
    model.run()
    assert model.checked
    assert len(client.log.events("reset")) == model.resets


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("device, unknowns", [("skl", 0), ("icl", 1), ("tgl", 0), ("adl", 1)])
def test_random_sequence_beside_a_rival(start, device, unknowns, seed, request):
    client = start(device, f"unknowns={unknowns},oag_reads_refused=0,{PREEMPTING},draw_time=200us,"
                           "speed=30,idle_speed=1,rates=worst,enable_cost=0")
    model = Model(client, random.Random(request.node.name), beside_a_rival=True)
    model.run()
    assert model.checked and client.log.events("preempt")
    assert len(client.log.events("reset")) == model.resets
