"""A server as the URL describes it, and the form that changes that."""

import re
from dataclasses import dataclass, replace

from lesson.serving import engines, model_config, roofline
from lesson.serving.decision import MOST_USERS
from lesson.serving.roofline import Chip, Model, Server
from sim import limits
from sim.errors import DraftlabError
from sim.limits import Limit
from ui.drawing import Action, current_texts, here
from ui.kit import url
from ui.kit.views import view

OWN, ANY = "own", "any"
_NUMBERS = {
    "acceptance": limits.ACCEPTANCE,
    "window": limits.LOGGED_WINDOW,
    "cost": limits.DRAFT_COST,
    "share": Limit(0, 1),
    "users": Limit(1, MOST_USERS, whole=True),
    "tokens": Limit(1, 2_000_000, whole=True),
    "parameters": Limit(0.01, 20_000),
    "layers": Limit(1, 1000, whole=True),
    "width": Limit(1, 100_000, whole=True),
    "cached": Limit(1, 100_000, whole=True),
    "experts": Limit(0, 20_000),
    "woken": Limit(0.001, 1),
    "bandwidth": Limit(1, 100_000),
    "tflops": Limit(0.1, 100_000),
    "memory": Limit(1, 10_000),
    "cards": Limit(1, 1024, whole=True),
    "measured": Limit(0.01, 100_000),
}
_OF_THE_MODEL = ("parameters", "layers", "width", "cached", "experts", "woken")
_OF_THE_CHIP = ("bandwidth", "tflops", "memory")
_CHOICES = {  # the first of each is its default
    "drafter": ("heads", "model", "lookup"),
    "engine": (ANY, *engines.VERSIONS),
    "model": ("8B", *(name for name in roofline.ALL_MODELS if name != "8B"), OWN),
    "bits": ("16", "8", "4"),
    "gpu": ("H100", *(name for name in roofline.CHIPS if name != "H100"), OWN),
    "timed": ("off", "on"),
}


@dataclass(frozen=True)
class Asked:
    server: Server
    window: int
    measured: tuple[float, int] | None
    cards: int


@dataclass(frozen=True)
class ServerForm:
    chosen: dict[str, str]
    usual: dict[str, float | None]  # of the numbers that apply

    @classmethod
    def from_url(cls) -> "ServerForm":
        chosen = {name: url.one_of(name, each) or each[0] for name, each in _CHOICES.items()}
        drafter = roofline.DRAFTERS[chosen["drafter"]]
        usual: dict[str, float | None] = {
            "acceptance": drafter.acceptance,
            "window": engines.TEST_WINDOW,
        }
        usual |= {
            "cost": drafter.size,
            "share": 1,
            "users": 1,
            "tokens": 1024,
            "cards": 1,
            "measured": None,
        }
        if chosen["model"] == OWN:
            usual |= _fields_of(roofline.MODELS["8B"])
        if chosen["gpu"] == OWN:
            chip = roofline.CHIPS["H100"]
            figures = (
                chip.bytes_per_second / 1e9,
                chip.operations_per_second / 1e12,
                chip.memory_bytes / 1e9,
            )
            usual |= dict(zip(_OF_THE_CHIP, figures, strict=True))
        return cls(chosen, usual)

    def read(self) -> Asked:
        """A bad number is an error, since a default would give a verdict on another server."""
        texts, query, values = current_texts(), here().host.query, dict[str, float]()
        for name, usual in self.usual.items():
            typed, label = query.get(name, "").strip(), texts(f"serving.form.{name}")
            if name in _OF_THE_CHIP and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", typed):
                raise DraftlabError("thousands", name=label, value=typed)
            values[name] = _NUMBERS[name].read(f"“{label}”", typed) if typed else usual or 0
        if not (model := roofline.ALL_MODELS.get(self.chosen["model"])):
            total, layers, width, cached, experts, woken = (values[n] for n in _OF_THE_MODEL)
            if experts > total:
                raise DraftlabError("more_experts_than_weights")
            model = Model(total * 1e9, int(layers), int(width), int(cached), experts * 1e9, woken)
        if not (chip := roofline.CHIPS.get(self.chosen["gpu"])):
            chip = Chip(values["bandwidth"] * 1e9, values["tflops"] * 1e12, values["memory"] * 1e9)
        server = Server(
            replace(model, bits=int(self.chosen["bits"])),
            chip.times(int(values["cards"])),
            int(values["users"]),
            int(values["tokens"]),
            roofline.ScaledDrafter(values["cost"], values["acceptance"], values["share"]),
        )
        window = int(values["window"])
        timed_at = window if self.chosen["timed"] == "on" else 0
        return Asked(
            server,
            window,
            (values["measured"] / 1000, timed_at) if values["measured"] else None,
            int(values["cards"]),
        )

    def label(self, name: str) -> str:
        return _label(self.chosen[name]).rstrip("…")

    def show(self) -> None:
        texts, host = current_texts(), here().host

        def field(name: str) -> dict[str, object] | None:
            if name in _CHOICES:
                options = [(each, _label(each)) for each in _CHOICES[name]]
                return {"name": name, "options": options, "value": self.chosen[name]}
            if name not in self.usual:
                return None
            usual = self.usual[name]
            hint = "" if usual is None else texts.number(round(usual, 4))
            return {"name": name, "value": host.query.get(name, "")[:40], "hint": hint}

        groups = {
            "drafting": ("drafter", "acceptance", "window", "cost", "share", "engine"),
            "hardware": ("model", "bits", *_OF_THE_MODEL, "gpu", *_OF_THE_CHIP, "cards"),
            "load": ("users", "tokens", "measured", "timed"),
        }
        view(
            "server-form",
            texts=["serving.form"],
            on_action=_read_config,
            groups={title: [*filter(None, map(field, names))] for title, names in groups.items()},
            longest=model_config.LONGEST,
            from_config=host.state.get("model_from_config"),
        )


def _label(option: str) -> str:
    texts, key = current_texts(), f"serving.form.option.{option}"
    return texts(key) if key in texts.entries else engines.NAMES.get(option, option)


def _fields_of(model: Model) -> dict[str, float | None]:
    sizes = round(model.parameters / 1e9, 2), model.layers, model.width, model.cached_width
    experts = round(model.in_experts / 1e9, 2), round(model.expert_share, 5)
    return dict(zip(_OF_THE_MODEL, (*sizes, *experts), strict=True))


def _read_config(action: Action) -> None:
    """The form puts the sizes in the URL, so that the verdict can be passed on without the file."""
    model = model_config.from_config(str(action["config"])[: model_config.LONGEST])
    sizes = {"model": OWN, "bits": model.bits} | _fields_of(model)
    here().host.state["model_from_config"] = [action.get("asked"), sizes]
