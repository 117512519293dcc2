// The learner's progress, as text in this browser. Only Python reads it: see ui/progress_store.py.
export const KEY = "draftlab.progress";
let unstored = null; // where storage is blocked or full, it lasts as long as the page

export function readProgress() {
  try {
    if (unstored === null) return { stored: localStorage.getItem(KEY) };
  } catch {
    // Blocked.
  }
  return { stored: unstored, blocked: true };
}

export function writeProgress(text, { setAside }) {
  try {
    // What this version cannot read may be a newer version's, so it is not lost.
    if (setAside) localStorage.setItem(`${KEY}.unreadable`, localStorage.getItem(KEY));
    localStorage.setItem(KEY, text);
    unstored = null;
  } catch {
    unstored = text;
  }
}
