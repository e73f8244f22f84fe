"""The program behind tools/soak: takes the world's steps in a seeded order, and checks each."""

import argparse
import collections
import concurrent.futures
import contextlib
import random
import sys
import threading
import time

from tests.soak.usage import leaks, usage
from tests.soak.world import World

LOOKS = 10


@contextlib.contextmanager
def repeating(check, pause):
    """Calls `check` on another thread. Gives a future that is done early if that fails."""
    stop = threading.Event()

    def loop():
        count = 0
        while not stop.wait(pause):
            check()
            count += 1
        return count

    with concurrent.futures.ThreadPoolExecutor() as pool:
        future = pool.submit(loop)
        try:
            yield future
        finally:
            stop.set()
    future.result()


def take_every_step(world, pause, taken):
    for step in world.random.sample(World.STEPS, len(World.STEPS)):
        try:
            step(world)
            world.check()
        except BaseException as error:
            error.add_note(f"at step {taken.total() + 1}, {step.__name__}; the broker's log ends:")
            error.add_note("\n".join(world.log.read_text().splitlines()[-10:]))
            raise
        taken[step.__name__] += 1
        time.sleep(pause)


def soak(seconds, pause, seed, looks=LOOKS):
    """Returns what each lasting process held at each look. Raises at a wrong answer or a hang."""
    world = World(random.Random(seed))
    taken = collections.Counter()
    history = collections.defaultdict(list)
    with world.running():
        started = time.monotonic()
        print("Each process: descriptors/threads/children/KiB")
        print("seconds  steps", *(f"{name:>16}" for name in world.lasting))
        scrapes = 0
        for look in range(1, looks + 1):
            with repeating(world.check_amid_changes, max(pause / 2, 0.05)) as scraper:
                take_every_step(world, pause, taken)
                while time.monotonic() - started < seconds * look / looks and not scraper.done():
                    take_every_step(world, pause, taken)
            scrapes += scraper.result()
            world.return_to_start()
            world.check()
            time.sleep(min(4 * pause, 2))  # A worker's idle threads end after a second.
            for name, pid in world.lasting.items():
                history[name].append(usage(pid))
            cells = ("/".join(map(str, held[-1])).rjust(16) for held in history.values())
            print(f"{time.monotonic() - started:7.0f}  {taken.total():5}", *cells, flush=True)
    print(*(f"{count} {name}" for name, count in sorted(taken.items())), sep=", ")
    print(f"{scrapes} scrapes amid the steps")
    return history


def main():
    parser = argparse.ArgumentParser("tools/soak")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--pause", type=float, default=0.5)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if not (arguments.minutes >= 0 and arguments.pause >= 0):
        parser.error("--minutes and --pause are 0 or more")
    history = soak(arguments.minutes * 60, arguments.pause, arguments.seed)
    # Until the first look, caches and pools of threads fill.
    found = [
        f"{name}: {leak}"
        for name, held in history.items()
        for leak in leaks(held[1:], samples=name in ("serve", "agent"))
    ]
    if found:
        sys.exit("\n".join(found))
    print("No wrong answer, leak or hang.")


if __name__ == "__main__":
    main()
