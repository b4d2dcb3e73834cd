import argparse
import dataclasses
import importlib
import json

from benchmarks.harness import isolated

NAMES = (
    "startup",
    "search",
    "forms",
    "library",
    "endpoint",
    "voices",
    "transcribe",
    "transcribe_peers",
    "speakers",
    "captions",
    "viewer",
    "edits",
    "video",
    "workflows",
    "films",
    "playback",
    "throughput",
    "stamina",
    "faults",
)


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("name", nargs="?", choices=NAMES)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    with isolated() as scratch:
        names = [arguments.name] if arguments.name else NAMES
        results = [
            r for name in names for r in importlib.import_module(f"benchmarks.{name}").run(scratch / name)
        ]
    if arguments.json:
        print(json.dumps([dataclasses.asdict(result) | {"met": result.met} for result in results], indent=2))
        return
    for r in results:
        figures = f"{r.value:7.1f} {r.unit:4}   baseline {r.baseline:6.1f}   target {r.target:6.1f}"
        print(f"{r.name:28} {figures}   {'met' if r.met else 'MISSED'}")


main()
