"""What a real run showed, in words. The page and the command line say the same things."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from lesson.texts import Texts
from sim.drafters.kinds import DRAFTERS, uses_draft_model
from sim.records import timing
from sim.records.run import Origin, Request, Run

Outcome = timing.Gain | Literal["unequal", "stopped", "fewer_passes", "same_passes"]
Tone = Literal["good", "bad", "neutral"]
_TONES: dict[timing.Gain, Tone] = {"saved": "good", "lost": "bad", "even": "neutral"}


@dataclass(frozen=True)
class Finding:
    name: str
    headline: str
    detail: str
    tone: Tone


def outcome(run: Run) -> Outcome:
    """How the race ended. Only two whole answers of one length can be compared as they ran."""
    if not run.finished:
        return "stopped"
    if len(run.plain.tokens) != len(run.speculative.tokens):
        return "unequal"
    if run.origin.is_a_browser:
        return "fewer_passes" if run.passes_saved else "same_passes"
    return timing.gain(run)


def findings(run: Run, texts: Texts) -> list[Finding]:
    """Passes saved, seconds saved and sameness: three claims, of which any can fail."""
    if not run.finished:
        return [Finding("stopped", texts("run.stopped"), texts("run.stopped_detail"), "neutral")]
    if run.origin.is_a_browser:
        return [_passes(run, texts), _sameness(run, texts)]
    return [_passes(run, texts), _seconds(run, texts), _sameness(run, texts)]


def remarks(run: Run, texts: Texts) -> list[str]:
    if not run.finished:
        return []
    if run.origin.is_a_browser:
        full = [texts("run.context_full")] if run.speculative.stop_reason == "context" else []
        return [_browsers_clock(run, texts), *full]
    said = []
    if reason := timing.loss_reason(run):
        said.append(_loss(run, reason, texts))
    if outcome(run) == "unequal":
        plain, tokens = len(run.plain.tokens), len(run.speculative.tokens)
        said.append(texts("run.different_lengths", plain=plain, tokens=tokens))
    if uses_draft_model(run.request.drafter) and run.request.window is None:
        rounds = run.speculative.rounds
        if copied := sum(bool(each.drafted and not each.draft_favourites) for each in rounds):
            said.append(texts("run.copied", count=copied))
    if run.speculative.stop_reason == "context":
        said.append(texts("run.context_full"))
    return said


def models(origin: Origin, texts: Texts) -> str:
    built_in = origin.draft in DRAFTERS
    draft = texts(f"drafters.{origin.draft}.full_name") if built_in else short_name(origin.draft)
    return texts("run.models", target=short_name(origin.target), draft=draft)


def chosen_device(gains: Mapping[str, float], texts: Texts) -> str:
    """`gains` has the speedup on a GPU, and then that on the CPU."""
    gpu, cpu = gains.values()
    return texts(f"run.chosen.{'cpu' if cpu > gpu else 'gpu'}", gpu=gpu, cpu=cpu)


def settings(request: Request, texts: Texts) -> str:
    window = texts("run.auto_window") if request.window is None else request.window
    key = "run.settings_sampled" if request.temperature else "run.settings"
    return texts(key, window=window, temperature=request.temperature)


def short_name(model: str) -> str:
    return model.rstrip("/").rpartition("/")[2].removesuffix("-Instruct")


def _browsers_clock(run: Run, texts: Texts) -> str:
    said = texts("run.in_a_browser", plain=run.plain.seconds, speculative=run.speculative.seconds)
    _, checking = timing.round_costs(run) or (0, 0)
    if run.speculative.drafted and timing.gain(run) == "lost" and checking > 1.1:
        said += " " + texts("run.slow_browser")
    return said


def _loss(run: Run, reason: timing.LossReason, texts: Texts) -> str:
    drafting, checking = timing.round_costs(run) or (0, 0)
    said = texts(
        f"run.loss.{reason}",
        loss=-run.seconds_saved,
        extra=timing.first_round_extra(run),
        acceptance=run.speculative.acceptance,
        drafting=drafting,
        checking=checking,
        cost=drafting + checking,
    )
    if reason in ("first_round", "mostly_first_round") and uses_draft_model(run.request.drafter):
        said += " " + texts("run.loss.drafter_reads")
    return said


def _passes(run: Run, texts: Texts) -> Finding:
    headline = texts("run.passes_saved", count=run.passes_saved)
    detail = texts("run.tokens_per_pass", rate=run.speculative.tokens_per_pass)
    return Finding("passes", headline, detail, "good" if run.passes_saved else "neutral")


def _seconds(run: Run, texts: Texts) -> Finding:
    gain = timing.gain(run)
    headline = texts(f"run.seconds_{gain}", seconds=abs(run.seconds_saved))
    detail = texts("run.slower" if gain == "lost" else "run.faster", speedup=run.speedup)
    return Finding("seconds", headline, detail, _TONES[gain])


def _sameness(run: Run, texts: Texts) -> Finding:
    if run.request.temperature > 0:
        detail = texts("run.same_distribution_detail")
        return Finding("sameness", texts("run.same_distribution"), detail, "neutral")
    difference = run.first_difference()
    if difference is None:
        detail = texts("run.identical_detail")
        return Finding("sameness", texts("run.identical"), detail, "good")

    def shown(token: int | None) -> str:
        if token is None:
            return texts("tokens.end")
        piece = run.spelling.piece_after(run.plain.tokens[: difference.index], token)
        return texts("run.token_with_id", text=piece, id=token)

    detail = texts(
        "run.different_detail",
        position=difference.index + 1,
        plain=shown(difference.plain_token),
        speculative=shown(difference.speculative_token),
    )
    if difference.logit_gap is not None:
        detail += " " + texts("run.logit_gap", gap=difference.logit_gap)
    return Finding("sameness", texts("run.different"), detail, "bad")
