"""python -m benchmarks: prints Markdown tables. Run it with nothing else going on."""

import argparse
import json
from pathlib import Path

from benchmarks import decoding, footprint, lesson_speed
from lesson.recordings import PROMPTS
from models.catalog import DEFAULT_DRAFT, DEFAULT_TARGET, DEVICES, PairChoice

PARTS = ("memory", "speed", "endurance", "lesson")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:2])
    parser.add_argument("--target", default=DEFAULT_TARGET)
    parser.add_argument("--draft", default=DEFAULT_DRAFT)
    parser.add_argument("--device", choices=DEVICES, default="auto")
    parser.add_argument("--prompts", type=Path, help='a JSON list of {"prompt": …}')
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--swapped", action="store_true", help="also time the swapped layers")
    options = parser.parse_args()
    choice = PairChoice(options.target, options.draft, options.device)
    prompts = list(PROMPTS.values())
    if options.prompts:
        prompts = [entry["prompt"] for entry in json.loads(options.prompts.read_bytes())]

    if "memory" in options.parts:
        footprint.report_loading(choice, prompts[0], options.repeats)
    if "endurance" in options.parts:
        footprint.report_endurance(choice, prompts)
    if "lesson" in options.parts:
        lesson_speed.report()
    if "speed" in options.parts:
        decoding.report(choice, prompts, options.repeats, with_swapped=options.swapped)


if __name__ == "__main__":
    main()
