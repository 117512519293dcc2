// The presenter's shows of hands, as text in this browser: see server/site/classroom.py.
import { storedText } from "../lib/storage.js";

const [votes, changedAt] = ["draftlab.votes", "draftlab.votes.changed"].map(storedText);

export const readVotes = () => votes.read().stored;

export function writeVotes(text) {
  votes.write(text);
  changedAt.write(String(Date.now() / 1000));
}

export const classMayBeOn = () =>
  Date.now() / 1000 - changedAt.read().stored < window.draftlabSite.class_over_after;
