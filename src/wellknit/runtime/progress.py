"""Progress reporting on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

type ProgressCallback = Callable[[int, int], None]

BAR_DELAY_SECONDS = 1.0  # quicker work shows no bar
LOG_INTERVAL_SECONDS = 30.0  # between progress lines when stderr is not a terminal


@contextmanager
def show_progress(description: str, shown: bool) -> Iterator[ProgressCallback | None]:
    """Yield a `report(done, total)` function, or None."""
    if not shown:
        yield None
    elif sys.stderr.isatty():
        yield from _show_bar(description)
    else:
        yield _create_log_reporter(description)


def _create_log_reporter(description: str) -> ProgressCallback:
    start = last = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last
        if (now := time.monotonic()) - last >= LOG_INTERVAL_SECONDS:
            last, elapsed = now, timedelta(seconds=round(now - start))
            fraction = done / max(total, done, 1)
            print(f"{description}: {fraction:.0%} after {elapsed}", file=sys.stderr, flush=True)

    return report


def _show_bar(description: str) -> Iterator[ProgressCallback]:
    start, bar = time.monotonic(), None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            if (elapsed := time.monotonic() - start) < BAR_DELAY_SECONDS:
                return
            from tqdm import tqdm  # deferred: the import takes longer than a small job

            bar = tqdm(
                desc=description,
                initial=done,
                total=max(total, done, 1),
                miniters=0,
                leave=False,
                bar_format="{l_bar}{bar}| {elapsed}",
            )
            bar.start_t -= elapsed
        bar.total = max(total, done, 1)
        bar.update(done - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()
