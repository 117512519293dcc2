"""Every screen, on the server and on the site."""

import json

import pytest
from playwright.sync_api import expect

from export.host import SiteTab
from lesson.classroom.deck_file import built_in
from lesson.course import PAGES
from lesson.progress.record import PROGRESS_FORMAT, Progress
from lesson.texts import languages, texts_for
from pages import SCREENS
from pages.teach import KINDS
from tests.browser.site import python_is_ready, without_python
from tests.browser.test_progress import FIXTURE
from ui.classroom import deck

SELF_STUDY = [(page, step) for page in SCREENS if page != "teach" for step in SCREENS[page]]
GO = """address => {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
SHOWN = """async () => {
  await new Promise(requestAnimationFrame);
  const all = selector => [...document.querySelectorAll(`.lesson ${selector}`)];
  const outermost = all(".dl:not(.dl .dl, :has(.site))");
  return [
    outermost.map(part => part.innerText).join(" ").replace(/\\s+/g, " ").trim(),
    all(".dl :is(input, select)").map(control => control.value),
    all(".js-plotly-plot").map(chart => chart.data?.map(trace => trace.y?.length)),
  ];
}"""
RESPOND = """async requests => {
  const { root, app, runtime, python: files } = draftlabSite;
  const worker = new Worker(`${root}${app}host/site/worker.js`, { type: "module" });
  const ask = message => new Promise(resolve => {
    worker.onmessage = ({ data }) => (data.ready || "id" in data) && resolve(data.result);
    worker.postMessage(message);
  });
  await ask({ root, runtime, files, module: "export.host" });
  const answers = [];
  for (const argument of requests) answers.push(await ask({ id: 0, name: "respond", argument }));
  return answers;
}"""


@pytest.mark.parametrize("language", languages())
def test_a_newcomer_sees_the_same_on_the_server_and_on_the_site(visit, server, site, language):
    """On the site both before and after Python has started."""
    options = {"locale": language, "reduced_motion": "reduce"}
    pages = [visit(at=server, **options), visit(at=site, **options)]
    python_is_ready(pages[1])
    pages.append(without_python(visit, at=site, **options)[0])
    usual, own = texts_for(language), texts_for(language, True)
    differences = {}
    for name, step in SELF_STUDY:
        if (name, step) == ("prepare", "plan"):  # only a site has files to download
            continue
        for page in pages:
            page.evaluate(GO, f"./{PAGES[name].path}?step={step}")
        for page in pages:
            expect(page).to_have_title(f"{usual(f'site.page.{name}')} · Draftlab")
        for attempt in range(300):  # until they agree, since charts and editors come later
            shown = [page.evaluate(SHOWN) for page in pages]
            if (name, step) == ("serving", "log"):
                limits = (each("serving.log.limit", limit=128) for each in (usual, own))
                shown[0][0] = shown[0][0].replace(*limits)
            shown[0][0] = shown[0][0].replace(usual("live.own.about"), own("live.own.about"))
            if name == "live":  # each says in its own way how to get live models
                for each, page in zip(shown, pages, strict=True):
                    for notice in page.locator(".notice").all_inner_texts():
                        each[0] = each[0].replace(f"{notice} ", "")
            if attempt and shown[0][0] and shown[0] == shown[1] == shown[2]:
                break
        else:
            differences[name, step] = shown
    assert differences == {}


def rounded(number):
    return float(f"{float(number):.9g}")


def test_pyodide_draws_what_cpython_draws(visit, site):
    """With numpy's other build, and 32-bit integers. Slides and revealed answers are included."""
    places = [(name, {"step": step}) for name, step in SELF_STUDY]
    places += [
        ("teach", {"step": step, "beat": beat}) for step, beat in deck.presses(built_in(50), KINDS)
    ]
    places += [("predict", {"step": "practice", "case": f"{number}"}) for number in (2, 3, 977)]
    places += [("simulator", {"seed": "4294967295"}), ("sampling", {"step": "draw", "seed": "5"})]
    answered = PROGRESS_FORMAT.loads(FIXTURE.read_bytes()).answers
    progress = Progress(answered)
    for name, given in {"free": "0.2", "costly": "0.3", "window": "5"}.items():
        progress = progress.answered(f"predict.{name}", given, False)
    requests = [
        json.dumps(
            {
                "page": name,
                "query": query,
                "languages": [language],
                "message": {"id": "", "tab": "", "stored": stored, "actions": []},
                "root": site.url,
                "has_model": True,
                "in_platform": False,
                **dict.fromkeys(("take_home", "votes")),
            }
        )
        for language, stored in zip(
            languages(), ("", PROGRESS_FORMAT.dumps(progress)), strict=False
        )
        for name, query in places
    ]
    page, tab = visit("glossary?figure=1", at=site), SiteTab()  # a figure starts no Python itself
    for request, answer in zip(requests, page.evaluate(RESPOND, requests), strict=True):
        theirs, ours = (
            json.loads(each, parse_float=rounded)["parts"]
            for each in (answer, tab.respond(request))
        )
        assert theirs[1:] == ours[1:], request  # after the reply's serial number
        assert 'role=\\"alert\\"' not in answer
