// What a tab keeps through a reload. Storage can be blocked or full, and then nothing is kept.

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
