"use strict";

const FILTERS = ["text", "tool", "connection", "outcome"];
const CSV_TOOLS = new Set(["run_query", "sample_table", "list_connections", "list_databases", "list_tables", "search_schema"]);
const OUTCOMES = ["ok", "refused", "error"];
const POLL_MS = 700;
const MOST_CALLS = 2000;
const BUCKETS = 40;

const token = decodeURIComponent(/[?&]token=([^&]*)/.exec(location.search)[1]);
const $ = (id) => document.getElementById(id);

/** What the list shows. Changing a filter replaces it, which is how late answers are recognised. */
let view;

/** Logged text only ever becomes a text node. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

async function get(path, parameters) {
  const query = Object.entries({ token, ...parameters }).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  const response = await fetch(`${path}?${query.join("&")}`);
  if (!response.ok) throw new Error(response.status === 401 ? "the token has changed" : `error ${response.status}`);
  return response.json();
}

function duration(ms) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms`;
}

function clock(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return (today ? "" : `${date.toLocaleDateString([], { month: "short", day: "numeric" })} `) + date.toLocaleTimeString([], { hourCycle: "h23" });
}

// The list

function row(call) {
  const time = element("time", "", clock(call.time));
  time.title = call.time;
  const details = element("details", "", element("summary", "", time,
    element("span", `outcome ${OUTCOMES.includes(call.outcome) ? call.outcome : ""}`, call.outcome),
    element("span", "tool", call.tool),
    element("span", "gist", call.gist),
    element("span", "connection", call.connection),
    element("span", "took", duration(call.ms))));
  details.addEventListener("toggle", async () => {
    const entry = await get("/call", { position: call.position }).catch(() => ({}));
    details.append(entry.tool ? detail(entry) : element("p", "detail", "This call can no longer be read."));
  }, { once: true });
  offer("tool", call.tool);
  offer("connection", call.connection);
  return details;
}

function offer(filter, value) {
  if (value && ![...$(filter).options].some((option) => option.value === value)) $(filter).add(new Option(value, value));
}

async function loadOlder(mine) {
  const page = await get("/calls", { ...mine.filters, before: mine.next ?? "" });
  if (mine !== view) return;
  mine.newest ||= page.newest ?? "";
  mine.next = page.next;
  mine.calls.push(...page.calls);
  $("calls").append(...page.calls.map(row));
  if (page.next && page.calls.length === 0) return loadOlder(mine);
  mine.loaded = true;
  summarise();
}

async function loadNewer(mine) {
  const page = await get("/calls", { ...mine.filters, after: mine.newest });
  if (mine !== view || !page.newest) return;
  // More than a page has arrived, so there would be a gap below it.
  if (page.next) return reset();
  mine.newest = page.newest;
  mine.calls.unshift(...page.calls);
  const rows = page.calls.map(row);
  rows.forEach((fresh) => fresh.classList.add("fresh"));
  $("calls").prepend(...rows);
  while (mine.calls.length > MOST_CALLS) {
    mine.calls.pop();
    $("calls").lastChild.remove();
    mine.next = mine.calls.at(-1).position;
  }
  summarise();
}

/** Runs one load at a time for a view, and shows whether the server answers. */
async function load(step) {
  const mine = view;
  if (mine.busy) return;
  mine.busy = true;
  try {
    await step(mine);
    showState("live", "live");
  } catch (error) {
    showState("", error instanceof TypeError ? "the server is not running" : error.message);
  } finally {
    mine.busy = false;
  }
}

function showState(className, text) {
  $("state").className = className;
  if ($("state").textContent !== text) $("state").textContent = text;
}

function reset() {
  view = { filters: Object.fromEntries(FILTERS.map((name) => [name, $(name).value])), calls: [], newest: "" };
  $("calls").replaceChildren();
  load(loadOlder);
}

// One call

function detail(entry) {
  return element("div", "detail",
    ...Object.entries(entry.arguments).flatMap(([name, value]) => section(name, value)),
    ...entry.statements.flatMap((sent) => section(`Sent · ${duration(sent.ms)}`, sent.text)),
    ...entry.reply.flatMap((block) => section(`Reply to ${entry.client || "the client"}`, block,
      entry.outcome === "ok" && CSV_TOOLS.has(entry.tool) ? rows(block) : undefined)));
}

function section(title, text, content = [element("pre", "", text)]) {
  const copy = element("button", "", "Copy");
  copy.setAttribute("aria-label", `Copy: ${title}`);
  copy.addEventListener("click", async () => {
    copy.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
    setTimeout(() => { copy.textContent = "Copy"; }, 1500);
  });
  return [element("div", "heading", element("h2", "", title), copy), ...content];
}

/** A CSV reply as a table and its status line; undefined for JSON lines. */
function rows(block) {
  const end = block.lastIndexOf("\n\n");
  if (end < 0 || /^[{[]/.test(block)) return undefined;
  const table = element("table", "", element("tr", ""));
  for (const [, quoted, bare, separator] of block.slice(0, end + 1).matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    const tag = table.children.length === 1 ? "th" : "td";
    table.lastChild.append(element(tag, bare === "NULL" ? "null" : "", bare ?? quoted.replaceAll('""', '"')));
    if (separator === "\n") table.append(element("tr", ""));
  }
  table.lastChild.remove();
  const frame = element("div", "rows", table);
  frame.tabIndex = 0;
  return [frame, element("p", "status", block.slice(end + 2))];
}

// The summary and chart

function summarise() {
  const { calls, next, filters } = view;
  const times = calls.map((call) => call.ms).sort((a, b) => a - b);
  $("count").textContent = calls.length + (next ? "+" : "");
  $("refused").textContent = calls.filter((call) => call.outcome === "refused").length;
  $("errors").textContent = calls.filter((call) => call.outcome === "error").length;
  $("median").textContent = calls.length ? duration(times[times.length >> 1]) : "–";
  $("older").hidden = !next;
  $("empty").hidden = calls.length > 0;
  $("empty").textContent = Object.values(filters).some(Boolean) ? "No call matches." : "No calls yet. They appear here as they are answered.";
  chart(calls);
}

function shape(tag, attributes, tip) {
  const svg = (name) => document.createElementNS($("chart").namespaceURI, name);
  const node = svg(tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.appendChild(svg("title")).textContent = tip;
  return node;
}

function chart(calls) {
  const moments = calls.map((call) => Date.parse(call.time));
  const from = Math.min(...moments);
  const to = Math.max(...moments);
  const buckets = Array.from({ length: BUCKETS }, () => []);
  calls.forEach((call, i) => buckets[Math.floor((moments[i] - from) / (to - from + 1) * BUCKETS)].push(call));
  const most = Math.max(...buckets.map((bucket) => bucket.length));
  const longest = Math.max(1, ...calls.map((call) => call.ms));
  const width = 600 / BUCKETS;
  $("chart").replaceChildren(...buckets.flatMap((bucket, i) => {
    if (bucket.length === 0) return [];
    const slowest = Math.max(...bucket.map((call) => call.ms));
    const tip = `${clock(bucket[0].time)}: ${bucket.length} calls, the longest ${duration(slowest)}`;
    let y = 60;
    const bars = OUTCOMES.map((outcome) => {
      const height = bucket.filter((call) => call.outcome === outcome).length / most * 56;
      y -= height;
      return shape("rect", { class: outcome, x: i * width + 1, y, width: width - 2, height }, tip);
    });
    const dot = { x: (i + 0.5) * width, y: 57 - slowest / longest * 53 };
    return [...bars, shape("line", { x1: dot.x, x2: dot.x, y1: dot.y, y2: dot.y }, tip)];
  }));
  $("from").textContent = calls.length ? clock(from) : "";
  $("to").textContent = calls.length ? clock(to) : "";
  $("legend").textContent = calls.length ? `bars: calls, up to ${most} · dots: longest call, up to ${duration(longest)}` : "";
}

// Controls

function move(step) {
  const summaries = [...document.querySelectorAll("summary")];
  const current = summaries.indexOf(document.activeElement.closest("details")?.firstChild);
  summaries[Math.max(0, Math.min(summaries.length - 1, current + step))]?.focus();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select");
  if (event.key === "Escape") {
    const details = event.target.closest("details");
    if (details) details.open = false;
    move(0);
  } else if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    const action = { "/": () => $("text").focus(), j: () => move(1), k: () => move(-1) }[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }
});

$("theme").addEventListener("click", () => {
  const current = document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  localStorage.theme = document.documentElement.dataset.theme = current === "dark" ? "light" : "dark";
});
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

let typingTimer;
$("filters").addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(reset, 150);
});
$("older").addEventListener("click", () => load(loadOlder));
setInterval(() => load(view.loaded ? loadNewer : loadOlder), POLL_MS);
reset();
