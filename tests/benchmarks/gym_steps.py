"""This benchmark counts the steps a second of our Gymnasium environment and of POPGym's.

Both play 8x8 boards with 10 mines, through the same wrappers and with the same random policies.
Resets count towards the time. The benchmark fails if ours is the slower one.

POPGym is not a dependency of the project, so run this as:

    uv run --group test --with popgym python -m tests.benchmarks.gym_steps
"""

import random
import statistics
import sys
import time

import gymnasium
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker

from tests.benchmarks.harness import require_idle_machine

SIDE = 8
CELLS = range(SIDE * SIDE)
ROUNDS = 9
EPISODES = 2_000


def any_cell(rng):
    """Plans an episode of a policy that ignores the mask, and so may pick an open cell."""
    return rng.choices(CELLS, k=len(CELLS))


def hidden_cell(rng):
    """Plans an episode of a policy that picks a random hidden cell.

    It tries every cell once, and `play` skips those that are masked. POPGym has no mask, but it
    opens only the cell that was picked, so there the same plan also picks only hidden cells.
    """
    return rng.sample(CELLS, len(CELLS))


def play(env, actions, plans, uses_mask):
    """Plays an episode for each plan. Returns the steps a second, and the steps an episode."""
    env.reset(seed=0)
    steps, started = 0, time.process_time()
    for plan in plans:
        _, info = env.reset()
        for cell in plan:
            if uses_mask and "action_mask" in info and not info["action_mask"][cell]:
                continue
            _, _, terminated, truncated, info = env.step(actions[cell])
            steps += 1
            if terminated or truncated:
                break
    return steps / (time.process_time() - started), steps / len(plans)


def compare(title, policy, contenders):
    rng, results = random.Random(0), {name: [] for name in contenders}
    for number in range(ROUNDS):
        # The random numbers are drawn before the clock starts, so that they dilute no difference.
        plans = [policy(rng) for _ in range(EPISODES)]
        for name in sorted(contenders, reverse=number % 2 == 1):
            results[name].append(play(*contenders[name], plans, policy is hidden_cell))
    print(title)
    medians = []
    for name, rounds in results.items():
        rates, lengths = zip(*rounds, strict=True)
        medians.append(statistics.median(rates))
        print(
            f"  {name}: {medians[-1]:,.0f} steps a second ({min(rates):,.0f} to {max(rates):,.0f}),"
            f" {statistics.mean(lengths):.1f} steps an episode"
        )
    ours, theirs = medians
    print(f"  ratio of medians {ours / theirs:.2f}")
    return ours / theirs


def make(name, **options):
    """Makes an environment with Gymnasium's default wrappers, whichever ones it registered."""
    return OrderEnforcing(PassiveEnvChecker(gymnasium.make(name, **options).unwrapped))


def main():
    ours = make("minesweeper.gym:Minesweeper-v0", rows=SIDE, cols=SIDE, mines=10)
    theirs = make("popgym:popgym-MineSweeperHard-v0")
    assert (theirs.unwrapped.dims, theirs.unwrapped.num_mines) == ((SIDE, SIDE), 10)
    contenders = {
        "ours": (ours, list(CELLS)),
        "POPGym": (theirs, [divmod(cell, SIDE) for cell in CELLS]),
    }
    ratios = [
        compare("A random cell", any_cell, contenders),
        compare("A random hidden cell", hidden_cell, contenders),
    ]
    return min(ratios) < 1


if __name__ == "__main__":
    require_idle_machine()
    sys.exit(main())
