// Reads the frames that sim/frames.py prepared. Every verdict in them was reached in Python.

// Puts the story's words, and the setting's costs, into the rounds that a frame names.
function roundsOf(frame, guesses, { story, frame_rounds }, { draft_cost, verify_cost }) {
  let written = 0;
  return frame.match(/../g).map((digits) => {
    const [drafted, accepted] = [...digits].map((digit) => parseInt(digit, 16));
    const { fates, ...meaning } = frame_rounds[digits];
    const guessAt = (at) => (guesses[at] === "0" ? story.words : story.wrong_words)[at];
    const words = Array.from({ length: drafted }, (_, index) => guessAt(written + index));
    const own = story.words[written + accepted];
    written += accepted + 1;
    return {
      ...meaning,
      row: [...words, own].map((word, index) => [word, fates[index]]),
      kept: words.slice(0, accepted).reduce((text, word) => `${text}${word} `, ""),
      added: `${own} `,
      draft: drafted * draft_cost,
      verify: verify_cost,
    };
  });
}

// Returns the function from a setting to its run for the stage, with the speedup and the expected
// ones. While a setting makes the same run as the last, that run's rounds are the same objects.
export function runsOf(data) {
  const { frames, story } = data;
  const plain = roundsOf(frames.plain, "", data, { draft_cost: 0, verify_cost: 1 });
  let [made, rounds] = ["", []];
  return (setting) => {
    const { acceptance, window, draft_cost, verify_cost } = setting;
    const percent = Math.round(acceptance * 100);
    const pattern = frames.pattern_at[percent];
    const wanted = [pattern, window, draft_cost, verify_cost].join();
    if (wanted !== made) {
      made = wanted;
      rounds = roundsOf(frames.rounds[pattern][window - 1], frames.guesses[pattern], data, setting);
    }
    const drafted = rounds.reduce((sum, { row }) => sum + row.length - 1, 0);
    const byWindow = frames.expected_tokens_per_pass[percent].map(
      (tokens, index) => tokens / ((index + 1) * draft_cost + verify_cost),
    );
    return {
      rounds,
      plain,
      speedup: story.words.length / (drafted * draft_cost + rounds.length * verify_cost),
      expected: byWindow[window - 1],
      byWindow,
    };
  };
}
