// The learner's progress, as text in this browser: see ui/progress_store.py.
import { keep, recall, storedText } from "./storage.js";

export const KEY = "draftlab.progress";
const progress = storedText(KEY);

// `actions` are the ids of the outbox's actions that it already shows the effect of. They are
// stored in the same text, so that a write that replaces it takes them away too.
export function readProgress() {
  const { stored, blocked } = progress.read();
  try {
    const { actions, ...document } = JSON.parse(stored);
    return { stored: JSON.stringify(document), blocked, actions: new Set(actions) };
  } catch {
    return { stored, blocked, actions: new Set() }; // Python will say what is wrong with it
  }
}

// What this version cannot read may be a newer version's, so it is not lost.
export function writeProgress(text, actions, { setAside }) {
  progress.write(JSON.stringify({ ...JSON.parse(text), actions }), setAside && `${KEY}.unreadable`);
}

// What a reset took away. It goes with the tab, so the next user of a shared computer finds nothing.
let erased = recall("erased");
export const erasedProgress = () => erased;
export const keepErased = (text) => (erased = keep("erased", text));

// Or the browser may erase it when the disk fills. Once a tab, since Firefox asks the learner.
export function askToKeepProgress() {
  if (window.top !== window || recall("asked-to-keep")) return;
  keep("asked-to-keep", true);
  navigator.storage?.persist?.().catch(() => {});
}

// Safari, and so every browser on an iPhone, erases a site's storage after seven days of browsing
// without a visit, unless the site was added to the home screen.
export const isShortLived =
  !window.draftlabPlatform &&
  /AppleWebKit/.test(navigator.userAgent) &&
  !/Chrome\//.test(navigator.userAgent) &&
  !navigator.standalone;
