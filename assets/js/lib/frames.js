// Reads the frames that sim/frames.py prepared. Every verdict in them was reached in Python.

function counts(frame) {
  return frame.match(/../g).map((pair) => [...pair].map((digit) => parseInt(digit, 16)));
}

function rowsOf(frame, guesses, story) {
  let written = 0;
  return counts(frame).map(([drafted, accepted]) => {
    const row = [];
    for (let index = 0; index < drafted; index++) {
      const words = guesses[written + index] === "0" ? story.words : story.wrong_words;
      const fate = index < accepted ? "accepted" : index === accepted ? "rejected" : "discarded";
      row.push([words[written + index], fate]);
    }
    written += accepted + 1;
    row.push([story.words[written - 1], accepted < drafted ? "correction" : "bonus"]);
    return row;
  });
}

export function plainWords(frames, story) {
  return rowsOf(frames.plain, "", story).map(([[word]]) => word);
}

export function runAt(frames, story, { acceptance, window, draft_cost, verify_cost }) {
  const percent = Math.round(acceptance * 100);
  const pattern = frames.pattern_at[percent];
  const rows = rowsOf(frames.rounds[pattern][window - 1], frames.guesses[pattern], story);
  const drafted = rows.reduce((sum, row) => sum + row.length - 1, 0);
  const perPass = frames.expected_tokens_per_pass[percent][window - 1];
  return {
    rows,
    speedup: story.words.length / (drafted * draft_cost + rows.length * verify_cost),
    expected: perPass / (window * draft_cost + verify_cost),
  };
}
