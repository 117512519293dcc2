// The learner's progress, as text in this browser: see ui/progress_store.py.
import { storedText } from "./storage.js";

export const KEY = "draftlab.progress";
const progress = storedText(KEY);

export const readProgress = progress.read;

// What this version cannot read may be a newer version's, so it is not lost.
export const writeProgress = (text, { setAside }) =>
  progress.write(text, setAside && `${KEY}.unreadable`);
