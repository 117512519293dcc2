"""The class that /teach presents. A slide has beats, and each press of the clicker is one beat."""

from dataclasses import dataclass

CUTS = (50, 15)  # minutes
ROUND_OF_BEAT = {"vote": 1, "revote": 2}


@dataclass(frozen=True)
class Slide:
    name: str
    starts: tuple[int, int | None]  # the minute, in each cut that has it
    beats: tuple[str, ...] = ("show",)
    poll: str | None = None
    recording: str | None = None  # it runs live, and falls back to this

    def minute(self, cut: int) -> int | None:
        return self.starts[CUTS.index(cut)]

    def round_at(self, beat: str) -> int:
        """The round of its poll that is open at this beat, or that was the last to be."""
        so_far = self.beats[: self.beats.index(beat) + 1]
        return max(ROUND_OF_BEAT.get(each, 1) for each in so_far)


_ASKED, _AGAIN, _RUN = ("vote", "reveal"), ("revote", "reveal"), ("ready", "run")
SLIDES = (
    Slide("welcome", (0, 0)),
    Slide("tokens", (0, 0), ("0", "1", "2", "99")),
    Slide("speed", (1, 1), ("vote",), "speed"),
    Slide("quality", (1, None), ("vote",), "quality"),
    Slide("race", (2, 2)),
    Slide("time", (3, None), _ASKED, "time"),
    Slide("mask", (5, None), ("0", "1", "2", "5")),
    Slide("game", (7, None), recording="guessing"),
    Slide("round", (11, 3), tuple("123456")),
    Slide("sliders", (16, 6)),
    Slide("breakeven", (20, 8), ("vote", "discuss", "revote", "reveal"), "breakeven"),
    Slide("window", (26, None), _ASKED, "window"),
    Slide("prompt", (30, None), ("vote",), "prompt"),
    Slide("code", (31, 12), _RUN, recording="code"),
    Slide("english", (33, None), _RUN, recording="story"),
    Slide("spanish", (34, None), _RUN, recording="spanish"),
    Slide("easiest", (36, None), ("reveal",), "prompt"),
    Slide("lossless", (37, None), _ASKED, "lossless"),
    Slide("overlap", (39, None)),
    Slide("draws", (41, None), ("exact", "from_target")),
    Slide("users", (43, None), _ASKED, "users"),
    Slide("speed_again", (45, 14), _AGAIN, "speed"),
    Slide("quality_again", (47, None), _AGAIN, "quality"),
    Slide("end", (49, 15)),
)


def slides(cut: int) -> dict[str, Slide]:
    return {slide.name: slide for slide in SLIDES if slide.minute(cut) is not None}


def presses(cut: int) -> list[tuple[str, str]]:
    return [(name, beat) for name, slide in slides(cut).items() for beat in slide.beats]
