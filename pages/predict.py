"""`/predict`: where the speedup dies."""

from lesson.questions.predictions import SEQUENCE, generated_case
from ui.kit import url
from ui.kit.language import current_texts
from ui.kit.prose import link
from ui.kit.steps import current_step
from ui.screens import prediction
from ui.screens.simulator import simulator_address

texts = current_texts()
step = current_step("predict")
extras = []
if step.name == "practice":
    number = url.serial_number("case")
    question, case = f"practice.{number}", generated_case(number)
    another = f"?case={url.next_serial_number(number)}"
    extras.append(link(texts("predict.another"), another, "button", data_keep="push"))
else:
    question, case = f"predict.{step.name}", SEQUENCE[step.name]

section, values = prediction.wording(case)
step.introduce(section, **values)
setting = prediction.play(question, case)
if setting:
    extras.append(link(texts("predict.in_simulator"), simulator_address(setting), "quiet"))
if setting or step.name == "practice":
    step.lead_on(*extras)
