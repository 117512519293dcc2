"""python -m benchmarks: prints Markdown tables. Run it with nothing else going on."""

import argparse
import json
from pathlib import Path

from benchmarks import (
    browser_model,
    classroom,
    decoding,
    drafters,
    footprint,
    grading,
    lesson_speed,
    llama_cpp,
    log_reading,
    static_site,
)
from cli.prompt_files import read_prompts
from models.catalog import DEFAULT_DRAFT, DEFAULT_TARGET, DEVICES, PairChoice

_PROMPTS = Path(__file__).with_name("prompts.jsonl")
PARTS = (
    "memory",
    "speed",
    "endurance",
    "lesson",
    "drafters",
    "fairness",
    "votes",
    "learners",
    "disturbance",
    "logs",
    "site",
    "browser",
    "grading",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS)
    parser.add_argument("--target", default=DEFAULT_TARGET)
    parser.add_argument("--draft", default=DEFAULT_DRAFT)
    parser.add_argument("--device", choices=DEVICES, default="auto")
    parser.add_argument("--prompts", type=Path, default=_PROMPTS)
    parser.add_argument("--every", type=int, default=1, help="take only every nth prompt")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--kernels", nargs="+", default=[], help="other back ends to time too")
    parser.add_argument("--swapped", action="append_const", dest="kernels", const="swapped")
    parser.add_argument("--llama-cpp", nargs=3, type=Path, metavar=("SERVER", "TARGET", "DRAFT"))
    parser.add_argument("--learners", nargs="+", type=int, default=[200, 300, 400])
    parser.add_argument("--save-ranking", action="store_true", help="for /drafters to show")
    options = parser.parse_args()
    options.parts = options.parts or (() if options.llama_cpp else PARTS[:2])
    choice = PairChoice(options.target, options.draft, options.device)
    prompts = read_prompts(options.prompts)[:: options.every]
    kinds = ["all"] * len(prompts)
    if options.prompts == _PROMPTS:
        lines = _PROMPTS.read_text("utf-8").splitlines()[:: options.every]
        kinds = [json.loads(line)["kind"] for line in lines]

    if "memory" in options.parts:
        footprint.report_loading(choice, prompts[0], options.repeats)
    if "endurance" in options.parts:
        footprint.report_endurance(choice, prompts)
    if "lesson" in options.parts:
        lesson_speed.report()
    if "speed" in options.parts:
        decoding.report(choice, prompts, options.repeats, options.kernels)
    if options.llama_cpp:
        llama_cpp.report(choice, prompts, options.llama_cpp)
    if "drafters" in options.parts:
        drafters.report(choice, prompts, kinds, options.save_ranking)
    if "fairness" in options.parts:
        drafters.report_fairness(choice, prompts)
    if "votes" in options.parts:
        classroom.report_votes()
    if "learners" in options.parts:
        classroom.report_learners(options.learners)
    if "disturbance" in options.parts:
        classroom.report_disturbance(options.repeats)
    if "logs" in options.parts:
        log_reading.report()
        classroom.report_votes_beside_logs()
    if "site" in options.parts:
        static_site.report()
    if "browser" in options.parts:
        browser_model.report(prompts)
    if "grading" in options.parts:
        grading.report()


if __name__ == "__main__":
    main()
