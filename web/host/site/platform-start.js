// Inside every document of a SCORM package, before start.js. The platform is the only store, so that
// two students at one computer never mix: the browser's two are replaced by objects that die with
// the page. See platform.js for the way back.
{
  for (const name of ["localStorage", "sessionStorage"]) {
    const value = Object.create({
      getItem: (key) => (Object.hasOwn(value, key) ? value[key] : null),
      setItem: (key, text) => (value[key] = String(text)),
      removeItem: (key) => delete value[key],
    });
    Object.defineProperty(window, name, { value });
  }

  // The platform puts it in a window above this one, or above the one that opened it.
  const findApi = (from) => {
    for (let at = from; at; at = at.parent === at ? null : at.parent) {
      try {
        if (at.API?.LMSInitialize) return at.API;
      } catch {
        // Another site's window.
      }
    }
    return null;
  };
  const api = findApi(window) ?? findApi(window.top.opener);
  // After a reload it is initialised already, and says so with an error.
  api?.LMSInitialize("");
  const get = (name) => String(api.LMSGetValue(name) ?? "");
  const isConnected = Boolean(api && get("cmi.core.lesson_status"));

  const restore = async (packed) => {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Response(stream).text();
  };
  const packed = isConnected && get("cmi.suspend_data");
  const keep = (text) => localStorage.setItem("draftlab.progress", text);
  window.draftlabPlatform = {
    api: isConnected ? api : null,
    place: isConnected ? get("cmi.core.lesson_location") : "",
    // Python says so if it cannot read what this leaves there.
    restored: packed ? restore(packed).then(keep, () => keep(packed)) : null,
  };
  document.documentElement.dataset.platform = "";
}
