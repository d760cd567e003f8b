"""One turn, again and again, with a worker killed at each of its kill points in turn.

Each lane is a release of its own, with its own workers, so that lanes run side by side.
"""

import contextlib
import itertools
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from moot_bus.routes import choose
from moot_contracts.workers import RouteTable
from tests.support.forked import fork_worker
from tests.support.stack import wait_until
from tests.support.workshop import witnessed

SERVICES = ("coordinator", "specialists")
POINTS = ("before_append", "after_append", "before_ack", "after_ack")
QUICK_TAKEOVER = {"MOOT_ACK_WAIT": "0.4"}


@dataclass
class Trial:
    where: str
    killed: bool
    turn: object
    record: object


@contextlib.contextmanager
def routed(stack, team, *releases):
    def route(*releases):
        stack.call("POST", "/v1/routes", json={"target": team, "weights": dict.fromkeys(releases, 1), "force": True})
        time.sleep(1)  # a route reaches every process within a second

    route(*releases)
    try:
        yield RouteTable.model_validate(stack.call("GET", "/v1/routes"))
    finally:
        route("stable")


def sweep(stack, team, folder, message, *, points=POINTS, stride=1, is_over=None):
    """Every trial, up to and including the first of each lane whose kill point the turn no longer reached."""
    lanes = {f"lane{index}": each for index, each in enumerate(itertools.product(SERVICES, points))}

    def run_lane(release):
        lane = _Lane(stack, team, folder, release, table, message, is_over)
        try:
            return list(lane.trials(*lanes[release], stride))
        finally:
            lane.close()

    with routed(stack, team, *lanes) as table, ThreadPoolExecutor(4) as pool:
        return [trial for trials in pool.map(run_lane, lanes) for trial in trials]


class _Lane:
    def __init__(self, stack, team, folder, release, table, message, is_over):
        self.stack, self.team, self.folder, self.release = stack, team, folder, release
        self.table, self.message, self.is_over = table, message, is_over
        self.workers = {}

    def trials(self, service, point, stride):
        for other in set(SERVICES) - {service}:
            self._start(other)
        for count in range(1, 200, stride):
            yield (trial := self._trial(service, f"{point}:{count}"))
            if not trial.killed:
                return
        raise AssertionError("the turn never ran out of kill points")

    def close(self):
        for worker in self.workers.values():
            worker.kill()
            worker.join()

    def _trial(self, service, kill_at):
        chats = (self.stack.chat(self.team) for _ in itertools.count())
        chat = next(each for each in chats if choose(self.table, "coordinator", each.id, self.team) == self.release)
        doomed = self._start(service, MOOT_KILL_AT=kill_at)
        sent = chat.send(self.message)

        def finished():
            if self.workers[service] is doomed and not doomed.is_alive():
                self._start(service)
            return self.is_over(chat) if self.is_over else chat.events("end")

        wait_until(finished, lambda: f"a turn killed at {service} {kill_at}: {[e['type'] for e in chat.events()]}")
        doomed.join(0.2)  # its last acknowledgement follows the end
        killed = doomed.exitcode == -signal.SIGKILL
        if killed and self.workers[service] is doomed:
            # The order comes again, and must come to nothing.
            self._start(service)
            time.sleep(0.6)
        self.workers[service].kill()
        self.workers[service].join()
        return Trial(f"{service} {kill_at}", killed, chat.answer(sent), witnessed(chat, sent))

    def _start(self, service, **env):
        self.workers[service] = fork_worker(self.stack, service, self.release, [self.folder], QUICK_TAKEOVER | env)
        return self.workers[service]
