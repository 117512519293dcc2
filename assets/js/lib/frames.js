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

// Returns the function from a setting to its run for the stage, with the speedup and the expected
// one. While a setting makes the same run as the last, that run's rounds are the same objects.
export function runsOf(frames, story) {
  const plain = roundsOf(frames.plain, "", story, { draft_cost: 0, verify_cost: 1 });
  let [made, rounds] = ["", []];
  return (setting) => {
    const { acceptance, window, draft_cost, verify_cost } = setting;
    const percent = Math.round(acceptance * 100);
    const pattern = frames.pattern_at[percent];
    const wanted = [pattern, window, draft_cost, verify_cost].join();
    if (wanted !== made) {
      made = wanted;
      rounds = roundsOf(
        frames.rounds[pattern][window - 1],
        frames.guesses[pattern],
        story,
        setting,
      );
    }
    const drafted = rounds.reduce((sum, { row }) => sum + row.length - 1, 0);
    const perPass = frames.expected_tokens_per_pass[percent][window - 1];
    return {
      rounds,
      plain,
      speedup: story.words.length / (drafted * draft_cost + rounds.length * verify_cost),
      expected: perPass / (window * draft_cost + verify_cost),
    };
  };
}
