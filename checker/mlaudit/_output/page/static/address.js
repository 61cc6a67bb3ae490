// The address holds all that is shown, so that any view can be sent as a link:
//   #compare?accelerator=NVIDIA+B200   #finding/ID   #result/ID?view=compare&...

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const PLACES = new Map(all("main :is(.view, .card, .finding, .implementation)[id]").map((place) => [place.id, place]));
const VIEWS = all(".view");
const HOME = VIEWS[0]?.id ?? "";
const FOLDS = all("main details");
// Each shows its share of an address, and returns the names of what it was asked for and does not have.
const PARTS = [];

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const linkTo = (address, text) => Object.assign(element("a", text), { href: `#${address}` });
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const listed = (words) => new Intl.ListFormat("en-GB").format(words);
const viewOf = (place) => PLACES.get(place)?.closest(".view")?.id ?? HOME;

// `place` is one of PLACES, and `result` an id or null. `params` are the filters, the searches and the sorting.
function parseAddress(hash) {
  const [path, ...query] = hash.replace(/^#/, "").split("?");
  const params = new URLSearchParams(query.join("?"));
  const behind = params.get("view");
  params.delete("view");
  if (path.startsWith("result/")) return { place: behind ?? HOME, result: path.slice("result/".length), params };
  return { place: path || HOME, result: null, params };
}

function formatAddress({ place, result, params }) {
  const query = new URLSearchParams(params);
  if (result && place !== HOME) query.set("view", place);
  return `#${result ? `result/${result}` : place}${String(query) && `?${query}`}`;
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

// A height on the page means something only with the folds that were open then.
const position = () => ({ scrollY, open: [...FOLDS.keys()].filter((index) => FOLDS[index].open) });
const rememberPosition = () => history.replaceState({ ...history.state, ...position() }, "");

// Steps with the same `burst`, such as the letters of a search, make one entry of the history.
function go(changes, { burst = null, replace = false } = {}) {
  const now = currentAddress();
  const next = { ...now, place: viewOf(now.place), ...changes };
  const address = formatAddress(next);
  if (address === formatAddress(now) || replace || (burst && history.state?.burst === burst)) {
    history.replaceState(history.state, "", address);
  } else {
    rememberPosition();
    history.pushState({ burst, openedHere: Boolean(next.result && !now.result) }, "", address);
  }
  showAddress({ scrollY: next.place === viewOf(now.place) ? scrollY : null });
}

function goWithField({ type, name, value }) {
  go({ params: paramsWith({ [name]: value }) }, { burst: type === "search" ? name : null });
}

// A list also shows a value that it does not offer, and such values are returned.
function fillForm(form, params) {
  for (const option of all("option.unknown", form)) option.remove();
  const unknown = [];
  for (const field of all("select, [type=search], [type=radio]", form)) {
    const value = params.get(field.name) ?? "";
    if (field.type === "radio") {
      field.checked = field.value === value;
      continue;
    }
    if (field.options && ![...field.options].some((option) => option.value === value)) {
      field.add(Object.assign(new Option(value, value), { className: "unknown" }));
      unknown.push(`${field.name} "${value}"`);
    }
    if (field.value !== value) field.value = value;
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

// Hides the element if there is nothing to say.
function say(notice, text) {
  notice.hidden = !text;
  notice.textContent = text;
}
