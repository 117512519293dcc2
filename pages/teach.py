"""`/teach`: the class, one beat for each press of a clicker. The URL says where it is."""

import streamlit as st

from lesson.classroom import deck
from lesson.classroom.polls import polls
from lesson.classroom.votes import Tally, VoteRound
from lesson.texts import languages, texts_for
from server import access
from server.room import ROOM
from sim.errors import DraftlabError
from ui.classroom import live as class_live
from ui.classroom import slides
from ui.classroom import votes as class_votes
from ui.kit import prose, url
from ui.kit.language import current_texts
from ui.kit.views import Action, view
from ui.live.session import live_session

texts = current_texts()
if not access.is_presenter():
    slides.heading("teach.locked")
    view("presenter-key", texts=["teach.key"], unlocked=False)
    st.stop()

cut = int(url.one_of("cut", [str(each) for each in deck.CUTS]) or deck.CUTS[0])
in_this_cut = deck.slides(cut)
slide = in_this_cut[url.one_of("step", in_this_cut) or "welcome"]
beat = url.one_of("beat", slide.beats) or slide.beats[0]
recorded = url.one_of("source", ["recorded"]) is not None
place = f"teach {slide.name} {beat} {recorded}"
session = live_session(place)
if st.session_state.get("place") != place:
    st.session_state["place"] = place
    class_live.leave(session)
if beat != "run":  # which loads the models itself
    class_live.warm_up(session)


def keep_scale(action: Action) -> None:
    if isinstance(scale := action.get("scale"), int | float) and 0.3 <= scale <= 5:
        st.session_state["projector_scale"] = scale


def take_back(action: Action) -> None:
    if action.get("take_back"):
        st.session_state.pop("told", None)


def tell_the_phones() -> tuple[VoteRound | None, list[Tally], str]:
    """The round, its poll's tallies and any trouble. A class goes on without its votes."""
    try:
        # Only on arrival, and not by a bare /teach: another tab must not close a vote by opening.
        if st.session_state.get("told") != place and "step" in st.query_params:
            ROOM.show(slide.poll, slide.round_at(beat), is_open=beat in deck.ROUND_OF_BEAT)
            st.session_state["told"] = place
        _, shown = ROOM.votes.current()
        ours = shown if shown and shown.poll == slide.poll else None
        return ours, ROOM.votes.tallies(slide.poll) if slide.poll else [], ""
    except DraftlabError as error:
        return None, [], texts.error(error)


shown, tallies, trouble = tell_the_phones()
scale = st.session_state.get("projector_scale")
view(
    "deck",
    texts=["teach.deck"],
    on_action=keep_scale,
    presses=deck.presses(cut),
    at=[slide.name, beat],
    clock=texts("teach.deck.clock", minute=slide.minute(cut), cut=cut),
    falls_back=slide.recording is not None and session.models_are_here(),
    recorded=recorded,
    languages={c: texts_for(c)("language.name") for c in languages() if c != texts.language},
    scale=scale,
)
with st.container(key="slide"):
    if slide.poll is None:
        slides.show(slide, beat, cut, session, recorded=recorded)
    else:
        poll = polls()[slide.poll]
        if beat == "reveal":
            title = poll.question if not poll.is_slider else f"{poll.section}.title"
            prose.show(prose.tag("h1", texts.html(title, **poll.values), css="asked"))
            class_votes.reveal(slide.poll, tallies, scale or 1.0)
        elif beat == "discuss":
            slides.heading("teach.discuss", lede=False)
            prose.say("teach.discuss.lede", "big-prompt", **poll.values)
        else:
            slides.heading(poll.section, poll.values)
            class_votes.show_question(slide.poll)
        if not trouble:
            class_votes.show_count(slide.poll, shown, tallies, take_back, counting=beat != "reveal")
    if trouble and (slide.name == "welcome" or beat in deck.ROUND_OF_BEAT):
        prose.show(prose.notice(trouble, problem=True))
