// Reads the frames that sim/frames.py prepared. Every verdict in them was reached in Python.

function counts(frame) {
  return frame.match(/../g).map((pair) => [...pair].map((digit) => parseInt(digit, 16)));
}

function roundsOf(frame, guesses, story, { draft_cost, verify_cost }) {
  let written = 0;
  return counts(frame).map(([drafted, accepted]) => {
    const row = [];
    for (let index = 0; index < drafted; index++) {
      const words = guesses[written + index] === "0" ? story.words : story.wrong_words;
      const fate = index < accepted ? "accepted" : index === accepted ? "rejected" : "discarded";
      row.push([words[written + index], fate]);
    }
    const gained = story.words.slice(written, (written += accepted + 1));
    const added = gained.pop();
    row.push([added, accepted < drafted ? "correction" : "bonus"]);
    const kept = gained.map((word) => ` ${word}`).join("");
    return { row, kept, added: ` ${added}`, draft: drafted * draft_cost, verify: verify_cost };
  });
}

// A run for the stage, with its speedup and the expected one.
export function runAt(frames, story, setting) {
  const { acceptance, window, draft_cost, verify_cost } = setting;
  const percent = Math.round(acceptance * 100);
  const pattern = frames.pattern_at[percent];
  const frame = frames.rounds[pattern][window - 1];
  const rounds = roundsOf(frame, frames.guesses[pattern], story, setting);
  const drafted = rounds.reduce((sum, { row }) => sum + row.length - 1, 0);
  const perPass = frames.expected_tokens_per_pass[percent][window - 1];
  return {
    rounds,
    plain: roundsOf(frames.plain, "", story, { draft_cost: 0, verify_cost: 1 }),
    speedup: story.words.length / (drafted * draft_cost + rounds.length * verify_cost),
    expected: perPass / (window * draft_cost + verify_cost),
  };
}
