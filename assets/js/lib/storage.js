// What the browser keeps. Storage can be blocked or full.

// A text that outlives the tab, or else lasts as long as the page.
export function storedText(key) {
  let unstored = null;
  return {
    read() {
      try {
        if (unstored === null) return { stored: localStorage.getItem(key) };
      } catch {
        // Blocked.
      }
      return { stored: unstored, blocked: true };
    },
    write(text, keyForTheOld) {
      try {
        if (keyForTheOld) localStorage.setItem(keyForTheOld, localStorage.getItem(key));
        localStorage.setItem(key, text);
        unstored = null;
      } catch {
        unstored = text;
      }
    },
  };
}

// What a tab has kept through a reload.
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`draftlab.${name}`));
  } catch {
    return null;
  }
}

export function keep(name, value) {
  try {
    sessionStorage.removeItem(`draftlab.${name}`);
    sessionStorage.setItem(`draftlab.${name}`, JSON.stringify(value));
  } catch {
    // The caller still has it.
  }
  return value;
}
