// The one Streamlit component. Streamlit runs it from a blob, where relative imports cannot
// work, so it loads the real modules from the server by their full address.
export default async function (component) {
  const [payload] = component.data;
  const scripts = new URL(`${payload.scripts}/`, document.baseURI);
  const [host, view] = await Promise.all([
    import(new URL("lib/host.js", scripts)),
    import(new URL(`views/${payload.view}.js`, scripts)),
  ]);
  return host.mount(component, payload, view.default);
}
