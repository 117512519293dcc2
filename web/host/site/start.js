// Inside every document of the site, before the lesson's script: it finds the site's root, and asks for all
// that the first screen needs at once. export/documents.py writes the settings.
{
  const site = JSON.parse(document.currentScript.previousElementSibling.textContent);

  // A host may serve a page as /page, /page/ or /page/index.html. The lesson's links assume the first.
  const url = new URL(location.href);
  const platform = window.draftlabPlatform; // in a SCORM package, whose documents are plain files
  if (!platform) url.pathname = url.pathname.replace(/(\/index\.html|\/)?$/, "/");
  site.root = new URL(site.up, url).href;
  const [path, query] = platform?.place.split("?") ?? [];
  if (Object.hasOwn(site.pages, path) && site.path === "index.html") {
    [site.path, url.search] = [path, query ?? ""];
  }
  site.addressOf = (link) => {
    const name = link.pathname.slice(new URL(site.root).pathname.length);
    if (platform && !name.endsWith(".html")) link.pathname += `${name ? "" : "index"}.html`;
    return link;
  };
  if (site.language && !url.searchParams.has("lang")) url.searchParams.set("lang", site.language);
  for (const link of document.querySelectorAll("link[rel=manifest], link[rel=apple-touch-icon]")) {
    link.href = new URL(link.getAttribute("href"), url);
  }

  site.languageOf = (query) => {
    const offered = Object.keys(site.texts);
    const wanted = [query.get("lang") ?? "", ...navigator.languages].flatMap((tag) => [
      tag.toLowerCase().replace("_", "-"),
      tag.toLowerCase().split(/[-_]/)[0],
    ]);
    const found = wanted.map((tag) => offered.find((code) => code.toLowerCase() === tag));
    return found.find(Boolean) ?? site.fallback;
  };
  const language = site.languageOf(url.searchParams);

  let line;
  site.say = (key) => {
    line ??= document.body.appendChild(document.createElement("p"));
    line.className = "dl connection";
    line.role = "alert";
    line.textContent = site.texts[site.languageOf(new URLSearchParams(location.search))][key];
  };

  // A browser never asks again for a module that it failed to get, and after a new export the old
  // ones are gone. What the learner has done outlives a reload.
  let recovering = false;
  site.recover = async () => {
    if (recovering) return;
    recovering = true;
    const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
    setTimeout(site.say, 1000, "link.offline");
    const [{ type }] = performance.getEntriesByType("navigation");
    if (type === "reload") await pause(20_000 - performance.now()); // or it might never stop
    const probed = platform ? "index.html" : "service-worker.js"; // which is never in its own cache
    const probe = () => fetch(site.root + probed, { cache: "no-store" });
    while (!(await probe().catch(() => null))?.ok) await pause(3000);
    location.reload();
  };

  const ask = (path, attributes) => {
    const link = Object.assign(document.createElement("link"), attributes);
    link.href = site.root + path;
    document.head.append(link);
    return link;
  };

  if (location.protocol === "file:") site.say("needs.host");
  else if (!window.DecompressionStream) site.say("needs.browser");
  else {
    history.replaceState(null, "", site.root + site.path + url.search + url.hash);
    const styled = site.styles.map(
      (path) =>
        new Promise((onload) => ask(path, { rel: "stylesheet", onload, onerror: site.recover })),
    );
    site.styled = Promise.all(styled);
    const pack = `${site.app}screens/${site.pages[site.path]}-${language}.bin`;
    ask(pack, { rel: "preload", as: "fetch", crossOrigin: "anonymous" });
    window.draftlabSite = site;
    import(`${site.root}${site.app}host/main.js`).catch((error) =>
      error instanceof SyntaxError ? site.say("needs.browser") : site.recover(),
    );
  }
}
