// Unseen, on every page: keeps the learner's progress in this browser. See ui/kit/memory.py.
const KEY = "draftlab.progress";
const RESEND_MILLISECONDS = 1500;

export default function ({ data, state, send, signal }) {
  function read() {
    try {
      localStorage.setItem(`${KEY}.probe`, "");
      localStorage.removeItem(`${KEY}.probe`);
      return { stored: localStorage.getItem(KEY) };
    } catch {
      return { stored: state.document ?? null, blocked: true }; // it lasts as long as the tab
    }
  }

  const revision = `${data.session}/${data.revision}`;
  if (data.document && revision !== state.written) {
    state.written = revision;
    const ours = state.document;
    state.document = data.document;
    try {
      const stored = localStorage.getItem(KEY);
      if (stored && stored !== data.based_on && stored !== ours) {
        send({ stored, merge: true }); // another tab wrote while this one was disconnected
      } else {
        // What this version cannot read may be a newer version's, so it is set aside, not lost.
        if (data.unreadable && stored === data.based_on)
          localStorage.setItem(`${KEY}.unreadable`, stored);
        localStorage.setItem(KEY, data.document);
      }
    } catch {
      // Blocked or full: `state` has it.
    }
  }

  if (!data.loaded) {
    // The page waits for this answer, so it must not be lost to a connection that is still shaky.
    send(read());
    const timer = setInterval(() => send(read()), RESEND_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }
  addEventListener("storage", (event) => [KEY, null].includes(event.key) && send(read()), {
    signal,
  });
}
