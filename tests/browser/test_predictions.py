from playwright.sync_api import expect

from tests.browser.conftest import on_both_hosts


def lock(page, value):
    page.get_by_role("slider").fill(str(value))
    page.get_by_role("button", name="Lock my answer").click()


@on_both_hosts
def test_the_curve_appears_only_after_the_guess_is_locked(visit):
    page = visit("predict?step=costly")
    page.get_by_role("slider").fill("30")
    expect(page.locator(".js-plotly-plot, .verdict")).to_have_count(0)
    assert "57" not in page.locator("body").inner_text()
    lock(page, 30)
    expect(page.locator(".verdict")).to_contain_text("At 30%, the answer takes 54% longer")
    chart = page.locator(".js-plotly-plot")
    expect(chart).to_contain_text("Breaks even at 57%")
    expect(chart).to_contain_text("Your answer")
    points = chart.evaluate(
        "chart => chart.data.slice(1).map(t => [t.x[0], t.y[0]].map(n => n.toFixed(3)))"
    )
    assert points == [["0.300", "0.648"], ["0.574", "1.000"]]
    expect(page.get_by_role("slider")).to_be_disabled()


@on_both_hosts
def test_a_locked_guess_survives_a_reload_and_a_change_of_language(visit):
    page = visit("predict?step=window")
    lock(page, 4)  # the fifth window
    expect(page.locator(".verdict.good")).to_contain_text("almost the best")
    page.reload()
    expect(page.get_by_role("link", name="Español")).to_have_attribute(
        "href", "?step=window&lang=es"
    )
    page.get_by_role("link", name="Español").click()
    expect(page.locator(".verdict.good")).to_contain_text("Tu ventana de 5 da 2,46×")
    page.get_by_role("button", name="Responder de nuevo").click()
    expect(page.locator(".js-plotly-plot, .verdict")).to_have_count(0)


def test_generated_cases_replay_and_open_in_the_simulator(visit):
    page = visit("predict?step=practice")
    lock(page, 50)
    page.locator(".verdict").wait_for()
    page.get_by_role("link", name="Another case").click()
    expect(page.locator("h1")).to_have_text("How far ahead should it guess?")
    expect(page.locator(".verdict")).to_have_count(0)
    lock(page, 11)
    best = page.locator(".verdict strong").last.inner_text()
    page.get_by_role("link", name="Try it in the simulator").click()
    expect(page.get_by_role("slider", name="Draft window", exact=True)).to_have_value(best)


def test_the_race_waits_for_the_bet(visit):
    page = visit("?step=race")
    page.get_by_role("button", name="Later").click()
    expect(page.locator(".ribbons")).to_have_count(0)
    page.get_by_role("button", name="Exactly the same").click()
    expect(page.locator(".badge")).to_have_text("Simulated")
    expect(page.locator(".caption")).not_to_contain_text("You bet")
    page.get_by_role("slider", name="Moment in the run").press("End")
    expect(page.locator(".caption")).to_contain_text("You expected it to be slower")
    expect(page.get_by_test_id("plain-text")).to_have_text(
        page.get_by_test_id("speculative-text").inner_text()
    )


def test_the_ledger_follows_a_guess_and_holds_back_the_comparison(visit):
    page = visit("predict?step=costly", reduced_motion="reduce")
    ledger = page.locator(".ledger")
    expect(ledger).to_contain_text("writes 4.1 words")
    assert "as fast" not in page.locator(".prediction").inner_text()
    page.get_by_role("slider").fill("57")  # where it breaks even
    expect(ledger).to_contain_text("alone would write 2.2 words")
    expect(ledger).to_contain_text("writes 2.2 words")
    lock(page, 30)
    expect(page.locator(".verdict")).to_contain_text("54% longer")  # 2.2 / 1.4251
    expect(ledger).to_contain_text("writes 1.4 words")  # 1 + 0.3 + … + 0.3⁴
    page.get_by_role("button", name="Guess again").press("Enter")
    expect(ledger).to_contain_text("writes 4.1 words")


def test_the_duel_shows_its_speeds_only_after_the_bet(visit):
    page = visit("predict?step=duel")
    assert "×" not in page.locator(".prediction").inner_text()
    page.get_by_role("button", name="Steady").click()
    times = ["No helper60 s", "Steady38 s", "Speedy31 s"]  # 60 / 1.575 and 60 / 1.921
    expect(page.locator(".bars li")).to_have_text(times)


def test_the_menu_leads_through_both_of_the_chapters_questions(visit):
    page = visit("glossary")
    page.get_by_role("link", name="Predict").first.click()
    expect(page.get_by_role("heading", name="Careful, or quick?")).to_be_visible()


def test_a_puzzle_can_be_skipped_without_being_answered(visit):
    page = visit("predict?step=duel")
    page.get_by_role("link", name="Skip", exact=True).click()
    expect(page.get_by_role("heading", name="Where does the speedup die?")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("button", name="Speedy")).to_have_attribute("aria-pressed", "false")
