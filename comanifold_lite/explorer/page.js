// In a saved page, the settings live in a plain object.
const [table, maps, saved] = [...document.scripts].map((script) => script.text);
const state = { ...JSON.parse(saved), table, maps };
const model = { get: (name) => state[name], set: (name, value) => (state[name] = value) };
new Viewer(Object.assign(model, { on: (_, listener) => (model.save_changes = listener) }), document.body, false);
