"""Time every feature at three sizes: by command, in Python, and in the fastest peer.

Prints a Markdown table of seconds and peak memory. Each measurement has a process of its own, and
an LFR network. A command's time is one whole process, with Python's bytecode cached as it is after
an installation. A call's time leaves out imports and loading its inputs, and is the best of several
if it is short; its memory includes them. The ratio compares a peer's call with ours, or its whole
process with our command. A peer that times out is stopped, and skips the larger sizes.
The features are in feature_cases.py.
"""

import argparse
import inspect
import json
import math
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from feature_cases import FEATURES, Program
from feature_inputs import Inputs

SCALES = (1, 10, 100)
WARMUP_NODE_COUNT = 120  # a first call at this size triggers the imports
REPEAT_SECONDS = 0.3
PROGRAM_START_SECONDS = 30  # added to the timeout, for a peer that compiles first
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
COMMAND, PYTHON = "command", "Python"


def get_cpu_time() -> float:
    """Include terminated children, since some libraries run in one."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


CLOCKS = {"wall": time.perf_counter, "cpu": get_cpu_time}


@dataclass(frozen=True)
class Measurement:
    text: str
    seconds: float = math.inf
    is_process_time: bool = False


def time_call(
    feature_name: str,
    implementation: str,
    directory: str,
    warmup_directory: str,
    timeout: str,
    clock: str,
) -> None:
    """In the child: print the seconds of one call, whose parameters name its inputs."""
    feature = FEATURES[feature_name]
    call = feature.python if implementation == PYTHON else feature.peers[implementation]

    def time_once(inputs: Inputs) -> float:
        arguments = [getattr(inputs, name) for name in inspect.signature(call).parameters]
        signal.setitimer(signal.ITIMER_REAL, float(timeout) if inputs is measured else 0)
        start = CLOCKS[clock]()
        call(*arguments)
        return CLOCKS[clock]() - start

    measured, times = Inputs(Path(directory)), []
    time_once(Inputs(Path(warmup_directory)))
    while sum(times) < REPEAT_SECONDS:
        times.append(time_once(measured))
    signal.setitimer(signal.ITIMER_REAL, 0)
    print(json.dumps({"seconds": min(times)}))


def build_child_command(function: str, *arguments: object) -> list[str]:
    # The parent imports nothing heavy, because a child's peak memory starts at its parent's.
    code = f"import sys; sys.path.insert(0, {str(Path(__file__).parent.resolve())!r}); "
    code += f"import {function.partition('.')[0]}; {function}(*sys.argv[1:])"
    return [sys.executable, "-c", code, *map(str, arguments)]


@dataclass(frozen=True)
class Benchmark:
    directories: list[Path]  # one for each size, and named for it
    warmup_directory: Path
    timeout: float
    clock: str
    programs: dict[str, Path | None]

    def print_rows(self, name: str) -> None:
        feature, absent = FEATURES[name], Measurement("")
        peers = [
            implementation
            for implementation, peer in feature.peers.items()
            if not isinstance(peer, Program) or self.programs[peer.option]
        ]
        if feature.command:
            self.measure_feature(name, COMMAND, self.warmup_directory)
        implementations = (
            [COMMAND] * bool(feature.command) + [PYTHON] * bool(feature.python) + peers
        )
        results = dict.fromkeys(implementations, Measurement("", 0))
        for directory in self.directories:
            results = {
                implementation: self.measure_feature(name, implementation, directory)
                if previous.seconds < math.inf
                else previous
                for implementation, previous in results.items()
            }
            command, python = results.get(COMMAND, absent), results.get(PYTHON, absent)
            fastest = min(peers, key=lambda peer: results[peer].seconds, default="")
            peer = results.get(fastest, absent)
            own_result = command if peer.is_process_time else python
            finished = max(peer.seconds, own_result.seconds) < math.inf
            ratio = f"{peer.seconds / own_result.seconds:.3g}" if finished else ""
            node_count = f"{int(directory.name):,}"
            print_row(name, node_count, command.text, python.text, fastest, peer.text, ratio)

    def measure_feature(self, name: str, implementation: str, directory: Path) -> Measurement:
        feature = FEATURES[name]
        peer = feature.peers.get(implementation)
        if implementation == COMMAND:
            return self.run_process(
                feature.build_arguments(int(directory.name)), directory, is_process_time=True
            )
        if isinstance(peer, Program):
            arguments = [str(self.programs[peer.option].absolute()), *peer.arguments.split()]
            alarm = self.timeout + PROGRAM_START_SECONDS * peer.times_itself
            return self.run_process(arguments, directory, not peer.times_itself, alarm)
        timeout = self.timeout if peer else 0
        call = build_child_command(
            "features.time_call",
            name,
            implementation,
            directory,
            self.warmup_directory,
            timeout,
            self.clock,
        )
        return self.run_process(call, directory)

    def run_process(
        self, arguments: list[str], directory: Path, is_process_time: bool = False, alarm: float = 0
    ) -> Measurement:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                arguments,
                cwd=directory,
                stdout=output,
                stderr=errors,
                preexec_fn=lambda: signal.setitimer(signal.ITIMER_REAL, alarm),
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if self.clock == "cpu":
                seconds = usage.ru_utime + usage.ru_stime
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0), errors.seek(0)
            if process.returncode == -signal.SIGALRM:
                return Measurement(f"over {self.timeout:g} s")
            if process.returncode:
                print(*arguments, "\n", *errors.readlines()[-3:], file=sys.stderr)
                return Measurement("failed")
            if not is_process_time:
                seconds = json.loads(output.readlines()[-1])["seconds"]
        text = f"{seconds:.3g} s, {usage.ru_maxrss / MAXRSS_PER_MB:,.0f} MB"
        return Measurement(text, seconds, is_process_time)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Features: {', '.join(FEATURES)}")
    parser.add_argument("--only", default="", metavar="REGEX", help="the features to time")
    parser.add_argument("--nodes", type=int, default=1000, help="the small size; 5 edges a node")
    parser.add_argument("--scales", type=int, nargs="+", default=SCALES, help="its multiples")
    parser.add_argument(
        "--cap", dest="timeout", type=float, default=10, help="seconds for one run of a peer"
    )
    parser.add_argument("--clock", choices=CLOCKS, default="wall", help="cpu suits a busy machine")
    parser.add_argument("--authors", type=Path, help="constrained_clustering, as for wcc.py")
    parser.add_argument("--links-python", type=Path, help="a Python with the peers of links.py")
    options = parser.parse_args()
    names = [name for name in FEATURES if re.search(options.only, name)]
    if not names:
        parser.error(f"no feature matches {options.only!r}")

    with tempfile.TemporaryDirectory() as root:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path(root, "bytecode")))

        def prepare_inputs(node_count: int) -> Path:
            directory = Path(root, str(node_count))
            subprocess.run(
                build_child_command("feature_inputs.write_inputs", directory, node_count),
                check=True,
            )
            files = {file for name in names for file in FEATURES[name].files}
            subprocess.run(
                build_child_command("feature_files.write_files", directory, *files), check=True
            )
            return directory

        warmup_directory = prepare_inputs(WARMUP_NODE_COUNT)
        sizes = sorted(options.nodes * scale for scale in options.scales)
        programs = {"authors": options.authors, "links_python": options.links_python}
        benchmark = Benchmark(
            list(map(prepare_inputs, sizes)),
            warmup_directory,
            options.timeout,
            options.clock,
            programs,
        )
        print_row("feature", "nodes", COMMAND, PYTHON, "fastest peer", "peer", "peer / wellknit")
        print_row(*["---"] * 7)
        for name in names:
            benchmark.print_rows(name)


if __name__ == "__main__":
    main()
