// Where Python, the editor and the model are. A site has them. A server may have to fetch them, once.
import { button, el } from "../kit/dom.js";
import { request } from "../kit/requests.js";

const ROUTE = "lesson-python/";
const POLL_MILLISECONDS = 1500;
let found = window.draftlabSite ?? null;

// Resolves to {root, runtime, python}, with `model` if that is `needed`. Until it can, `place` says
// why not.
export async function findRuntime(place, t, signal, needed = "python") {
  const say = (key) => t(`${needed === "model" ? "live.own" : "code.python"}.${key}`);
  let shown = null;
  async function fetchIt() {
    return (await request(`${ROUTE}fetch`, "POST", { needed }))?.error;
  }
  while (!found?.[needed] && !signal.aborted) {
    const state = await request(`${ROUTE}state`);
    if (state?.settings?.[needed]) {
      place.replaceChildren();
      found = { ...state.settings, root: new URL(ROUTE, document.baseURI).href };
      break;
    }
    const phase = state?.fetching ? "fetching" : state?.may_fetch ? "absent" : "ask_instructor";
    const now = state && `${phase} ${state.problem}`;
    if (state && now !== shown) {
      place.replaceChildren(
        el("p.notice", { role: "status" }, say(phase)),
        state.problem ? el("p.notice.problem", { role: "alert" }, state.problem) : "",
        phase === "absent" ? button(say("fetch"), fetchIt, "button.primary") : "",
      );
    }
    shown = now ?? shown;
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  return found;
}
