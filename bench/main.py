"""Measure Hooke through its command line. Figures are medians; ratios are between runs made turn about."""

import argparse
import sys
import tempfile
from pathlib import Path

import junk_heap
import sheet
import wrecking_ball
from measure import Bench, WorkloadError

# A workload is a module with a one-line docstring and `measure(bench)`.
WORKLOADS = {"sheet": sheet, "wrecking-ball": wrecking_ball, "junk-heap": junk_heap}


def main() -> int:
    listing = "\n".join(f"  {name:<15}{workload.__doc__}" for name, workload in WORKLOADS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=f"workloads:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="default: all")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each program (default: 5)")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build", help="the build folder")
    arguments = parser.parse_args()
    if not set(arguments.workloads) <= set(WORKLOADS):
        parser.error(f"the workloads are {', '.join(WORKLOADS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    status = 0
    for name in arguments.workloads or WORKLOADS:
        print(f"{name}: {WORKLOADS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                WORKLOADS[name].measure(Bench(arguments.build.resolve(), Path(scratch), arguments.rounds))
            except WorkloadError as error:
                print(f"  FAILED: {error}", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
