"""`/predict`: where the speedup dies."""

from lesson.questions.predictions import SEQUENCE
from ui.screens import predict

SCREENS = dict.fromkeys(SEQUENCE, predict.puzzle) | {"practice": predict.practice}
