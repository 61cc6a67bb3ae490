// The address holds all that is shown, so that any view can be sent as a link:
//   #compare?accelerator=NVIDIA+B200   #result/ID?view=compare&...   #finding/ID

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const { results, references, models } = JSON.parse(byId("data").textContent);
const VIEWS = all(".view").map((view) => view.id);

// `result` and `finding` are ids or null. `params` are the filters, the searches and the sorting.
function parseAddress(hash) {
  const [path, ...query] = hash.replace(/^#/, "").split("?");
  const [name, id = ""] = path.split("/");
  const params = new URLSearchParams(query.join("?"));
  const behind = params.get("view");
  params.delete("view");
  if (name === "result") return { view: behind ?? VIEWS[0], result: id, finding: null, params };
  if (name === "finding") return { view: "findings", result: null, finding: id, params };
  return { view: name || VIEWS[0], result: null, finding: null, params };
}

function formatAddress({ view, result, finding, params }) {
  const query = new URLSearchParams(params);
  if (result && view !== VIEWS[0]) query.set("view", view);
  const path = result ? `result/${result}` : finding ? `finding/${finding}` : view;
  return `#${path}${String(query) && `?${query}`}`;
}

const currentAddress = () => parseAddress(location.hash);

// An empty value takes its name out.
function paramsWith(changes) {
  const { params } = currentAddress();
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const each of [value].flat().filter(Boolean)) params.append(name, each);
  }
  return params;
}

const cleared = (names) => Object.fromEntries(names.map((name) => [name, ""]));

const rememberScroll = () => history.replaceState({ ...history.state, scrollY }, "");

// Steps with the same `burst`, such as the letters of a search, make one entry of the history.
function go(changes, { burst = null, replace = false } = {}) {
  const now = currentAddress();
  const next = { ...now, view: VIEWS.includes(now.view) ? now.view : VIEWS[0], finding: null, ...changes };
  const address = formatAddress(next);
  if (address === location.hash) return;
  rememberScroll();
  if (replace || (burst && history.state.burst === burst)) {
    history.replaceState(history.state, "", address);
  } else {
    const scroll = next.finding ? null : next.view === now.view ? scrollY : 0;
    history.pushState({ scrollY: scroll, burst, openedHere: Boolean(next.result && !now.result) }, "", address);
  }
  showAddress();
}

function goWithField({ type, name, value }) {
  go({ params: paramsWith({ [name]: value }) }, { burst: type === "search" ? name : null });
}

// Sets a form's fields from the address. Returns the values that it does not offer.
function fillForm(form, params) {
  const unknown = [];
  for (const name of new Set(all("select, [type=search], [type=radio]", form).map((field) => field.name))) {
    const [field, value] = [form.elements[name], params.get(name) ?? ""];
    if (field.value !== value) field.value = value;
    if (field.value !== value) {
      unknown.push(`${name} "${value}"`);
      field.value = "";
    }
  }
  return unknown;
}

// A word with a number in it has to begin a name, so that B200 finds 8xB200 and not GB200.
function searchFor(text) {
  const patterns = text.toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(/^[a-z]+\d/.test(word) ? `(?<![a-wyz])(?<![a-z]x)${escaped}` : escaped);
  });
  return (lowerCase) => patterns.every((pattern) => pattern.test(lowerCase));
}
