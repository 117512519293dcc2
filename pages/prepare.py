"""`/prepare`: all that an instructor needs before and after a class."""

from ui.classroom import preparing
from ui.inputs import Inputs

SCREENS = {"plan": preparing.plan, "grade": preparing.grade}
INPUTS = dict.fromkeys(SCREENS, Inputs())
