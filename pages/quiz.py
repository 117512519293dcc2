"""`/quiz`: a short round of questions, the final lab, and the skills card."""

from ui.screens import finish, quiz

SCREENS = {"round": quiz.round_of_questions, "lab": quiz.lab, "card": finish.card}
