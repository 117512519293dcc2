"""The module that learns each kind of heads in models/heads/kinds.py."""

from models.training.heads.base import Heads
from models.training.heads.dspark import DSpark
from models.training.heads.eagle import Eagle
from models.training.heads.medusa import Medusa

MODULES: dict[str, type[Heads]] = {"medusa": Medusa, "eagle": Eagle, "dspark": DSpark}
