"""The stage shows what `sim` decided, in the order that it happened, and to scale."""

import pytest
from playwright.sync_api import expect

from lesson.recordings import recorded_run
from sim.simulator import Setting, simulate
from tests.browser.conftest import PHONE

LENGTHS = """bands => bands.map(band => {
  const blocks = band.querySelector(".blocks"), {x, width} = blocks.getBBox();
  const last = parseFloat(blocks.getAttribute("d").split("h").at(-1));
  return x + width + Math.min(1.5, last / 3);  // the gap after a block, less after a thin one
})"""
CARDS = "cards => cards.map(card => [card.textContent, card.classList[1]])"
WATCH_PHASES = """scene => {
  window.phases = [];
  const note = () => phases.at(-1) !== scene.dataset.phase && phases.push(scene.dataset.phase);
  new MutationObserver(note).observe(scene, {attributeFilter: ["data-phase"]});
}"""


@pytest.mark.parametrize(("rate", "window", "cost"), [(0.7, 4, 0.1), (0.1, 12, 0.5), (1, 1, 0)])
def test_the_ribbons_are_to_scale(visit, rate, window, cost):
    page = visit(f"simulator?seed=3&acceptance={rate}&window={window}&cost={cost}&verify=1.2")
    page.locator(".band .blocks").first.wait_for()
    alone, helped = page.locator(".band").evaluate_all(LENGTHS)
    speedup = Setting(rate, window, cost, 1.2).speedup_of(simulate(rate, window, 36, 3))
    assert alone / helped == pytest.approx(speedup, rel=0.01)
    expect(page.locator(".gap.saved" if speedup > 1 else ".gap.lost")).to_have_count(1)


def test_a_round_is_tossed_fetched_and_only_then_judged(visit):
    page = visit("simulator?step=round")
    page.locator(".scene").evaluate(WATCH_PHASES)
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".round .pending")).to_have_count(4)
    page.get_by_role("button", name="Step").click()
    said = "The big model keeps 2 of the 4 guesses. It writes “cows” in place of “cats”."
    expect(page.get_by_role("status")).to_have_text(said)
    assert page.evaluate("phases") == ["drafted", "fetching", "judged"]
    assert page.locator(".card").evaluate_all(CARDS) == [
        ["Why", "accepted"],
        ["do", "accepted"],
        ["cats", "rejected"],
        ["wear", "discarded"],
    ]
    # The simulator has no pick after a miss, so it shows none.
    expect(page.locator(".beam")).to_have_text(["Why", "do", "cows", "", ""])
    expect(page.get_by_test_id("speculative-text")).to_have_text("Why do cows")
    page.get_by_role("slider", name="Moment in the run").fill("6")
    expect(page.get_by_test_id("target-passes")).to_have_text("3")
    expect(page.get_by_test_id("plain-passes")).to_have_text("9")


def test_a_recording_races_on_its_own_clock(visit):
    page, run = visit("live?recording=story"), recorded_run("story")
    expect(page.get_by_test_id("finding-sameness")).to_be_hidden()
    number = next(
        n for n, r in enumerate(run.speculative.rounds, 1) if r.accepted == 1 and r.rejected
    )
    page.get_by_role("slider", name="Moment in the run").fill(str(2 * number))
    elapsed = sum(each.seconds for each in run.speculative.rounds[:number])
    seconds = [each.seconds for each in run.plain.rounds]
    alone = sum(sum(seconds[:count]) <= elapsed for count in range(1, len(seconds) + 1))
    expect(page.get_by_test_id("plain-passes")).to_have_text(str(alone))
    page.get_by_role("button", name="Skip to the end").click()
    expect(page.get_by_test_id("finding-sameness")).to_be_visible()


def test_the_story_moves_by_itself_above_the_fold_unless_motion_is_unwelcome(visit):
    page = visit(size=PHONE, locale="es")
    expect(page.get_by_text("decodificación especulativa")).to_be_in_viewport()
    expect(page.get_by_test_id("speculative-text")).to_contain_text("Hacen miel")
    expect(page.get_by_test_id("stage")).to_be_in_viewport(ratio=1)
    still = visit("simulator?step=round", reduced_motion="reduce")
    still.get_by_role("button", name="Step").click(click_count=2)
    expect(still.locator(".card.accepted")).to_have_count(2)
    assert still.get_by_test_id("stage").evaluate("e => e.getAnimations({subtree: true})") == []
