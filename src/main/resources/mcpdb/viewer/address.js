// The view and the token, which are kept in the address.

const FILTERS = ["text", "in", "tool", "connection", "outcome", "period", "from", "to"];
const VIEW = [...FILTERS, "sort", "open"];

/** A text for each name in VIEW. `open` is the call that was opened last, and `from` and `to` are milliseconds. */
const view = {};

/** The readings of the token that are still to be tried, the present one first. */
let tokens = [];

/** A token may be pasted into an address as it is, with any # & or % in it, or encoded. */
function readToken(text) {
  const pasted = /[?&]token=(.*)/.exec(text)?.[1] ?? "";
  const readings = [pasted, pasted.split(/[&#]/)[0]].flatMap((reading) => {
    try {
      return [decodeURIComponent(reading), reading];
    } catch {
      return [reading];
    }
  });
  return [...new Set(readings)].filter(Boolean);
}

function readAddress() {
  const given = new URLSearchParams(location.search);
  VIEW.forEach((name) => { view[name] = given.get(name) ?? ""; });
  ["from", "to"].filter((name) => !/^\d{1,14}$/.test(view[name])).forEach((name) => { view[name] = ""; });
  if (view.from || view.to) view.period = "chosen";
}

function encode(parameters) {
  return Object.entries(parameters).filter(([, value]) => value).map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
}

/** The token comes last, where nothing can be mistaken for part of it. A step is something that Back undoes. */
function writeAddress(step = false) {
  const address = `/?${encode({ ...view, token: tokens[0] })}`;
  if (address !== location.pathname + location.search + location.hash) history[step ? "pushState" : "replaceState"](null, "", address);
}
