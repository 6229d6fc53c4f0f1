"""Runs a policy in worker processes, or in the caller's own thread.

`multiprocessing` does not suit a library. Its workers run the caller's script again unless that has
a `__main__` guard, and they outlive a caller that is killed. These workers import only the policy,
and end as soon as their input closes. Their side is `_policy_worker.py`.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from minesweeper._errors import PolicyError
from minesweeper._import_path import path_for_server
from minesweeper._policies import Answer, Policy, Question, ask, load_policy


@dataclass(frozen=True)
class ParallelPolicy:
    """This is a policy that several processes may run. Each imports it by its `name`."""

    name: str
    processes: int
    import_path: Sequence[str] = ()

    def __call__(self, board: list[str], mines: int) -> Any:
        return load_policy(self.name)(board, mines)


class WorkerTraceback(Exception):
    """This holds the text of a traceback from a worker, as the cause of a `PolicyError`."""


class PolicyPool:
    def __init__(self, policy: Policy, workers: Sequence["_Worker"]) -> None:
        self._policy = policy
        self._workers = workers
        self.processes = max(1, len(workers))

    def submit(self, questions: Sequence[Question]) -> Callable[[], list[Answer]]:
        """Returns a function that waits for the answers. Call such functions in order."""
        if not self._workers:
            return lambda: [ask(self._policy, question) for question in questions]
        count = min(len(self._workers), len(questions))
        for index in range(count):
            self._workers[index].send(questions[index::count])

        def answers() -> list[Answer]:
            shares = [self._workers[i].receive(questions[i::count]) for i in range(count)]
            return [shares[i % count][i // count] for i in range(len(questions))]

        return answers


@contextmanager
def policy_pool(policy: Policy) -> Iterator[PolicyPool]:
    with ExitStack() as stack:
        workers = []
        if isinstance(policy, ParallelPolicy) and policy.processes > 1:
            for _ in range(policy.processes):
                workers.append(worker := _Worker())
                stack.callback(worker.stop)
                worker.send((policy.name, list(policy.import_path)))
        yield PolicyPool(policy, workers)


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "minesweeper._policy_worker"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path_for_server())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C reaches only the caller, which then stops its workers.
            start_new_session=True,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout

    def send(self, message: object) -> None:
        # If the worker has died, `receive` reports that.
        with suppress(BrokenPipeError):
            pickle.dump(message, self._input)
            self._input.flush()

    def receive(self, questions: Sequence[Question]) -> list[Answer]:
        try:
            answers, error, traceback = pickle.load(self._output)
        except (EOFError, pickle.UnpicklingError):
            cause = (
                f"The policy's process ended with status {self._process.wait()}. "
                f"It had been given {len(questions)} board(s), starting with the one below."
            )
            raise PolicyError(cause, *questions[0]) from None
        if error:
            raise error from (WorkerTraceback(traceback) if traceback else None)
        return list(answers)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._output.close()
        with suppress(BrokenPipeError):
            self._input.close()
