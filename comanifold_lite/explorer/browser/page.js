// In a saved page, the settings live in a plain object.
{
  const [table, maps, saved] = [...document.scripts].map((script) => script.text);
  /** @type {Settings} */
  const settings = { ...JSON.parse(saved), table, maps };
  /** @type {Store} */
  const store = {
    get: (name) => settings[name],
    set(changes) {
      Object.assign(settings, changes);
      viewer.later();
    },
  };
  const viewer = new Viewer(store, document.body, false);
}
