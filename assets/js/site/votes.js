// The presenter's shows of hands, as text in this browser: see server/site/classroom.py.
import { storedText } from "../lib/storage.js";

const votes = storedText("draftlab.votes");

export const readVotes = () => votes.read().stored;
export const writeVotes = votes.write;
