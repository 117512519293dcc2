// Unseen, on every page: keeps the learner's progress in this browser. See ui/memory.py.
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
    state.document = data.document;
    try {
      // What this version cannot read may be a newer version's, so it is set aside, not lost.
      const unreadable = data.unreadable && !state.setAside && localStorage.getItem(KEY);
      if (unreadable) localStorage.setItem(`${KEY}.unreadable`, unreadable);
      state.setAside = true;
      localStorage.setItem(KEY, data.document);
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
  addEventListener("storage", (event) => [KEY, null].includes(event.key) && send(read()), { signal });
}
