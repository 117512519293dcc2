// The one Streamlit component. Streamlit runs it from a blob, where relative imports cannot
// work, so it loads the real modules from the server by their full address.
export default async function (component) {
  const scripts = new URL(`${component.data.scripts}/`, document.baseURI);
  const [host, view] = await Promise.all([
    import(new URL("lib/host.js", scripts)),
    import(new URL(`views/${component.data.view}.js`, scripts)),
  ]);
  return host.mount(component, view.default);
}
