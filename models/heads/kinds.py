"""The one table of heads. Each is also a drafter in sim/drafters/kinds.py."""

from models.heads.base import Heads
from models.heads.dspark import DSpark
from models.heads.eagle import Eagle
from models.heads.medusa import Medusa

KINDS: dict[str, type[Heads]] = {"medusa": Medusa, "eagle": Eagle, "dspark": DSpark}
