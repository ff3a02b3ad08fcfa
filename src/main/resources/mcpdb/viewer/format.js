// Elements, and how numbers and times read.

const $ = (id) => document.getElementById(id);

/** Logged text only ever becomes a text node. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** Leaves an equal text alone, so that a selection stays and a screen reader does not repeat it. */
function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function duration(ms) {
  return ms >= 999.5 ? `${(ms / 1000).toFixed(1)} s` : `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
}

function size(bytes) {
  return bytes < 1024 ? `${bytes} B` : bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}

/** In the reader's zone, and with the year, as in 2027-01-02 09:15:04. */
function clock(time) {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}
