// The controls, and the loop that keeps the page up to date.

const POLL_MS = 700;
const TYPING_MS = 200;
const PAGE = 100;

/** What the list shows of the view. A new view replaces it, which is how late answers are recognised. */
let shown;
let asking = false;
let timer;
let typingTimer;

/** One request at a time. Whatever the reader asks for in the meantime follows at once. */
async function refresh() {
  if (asking) return;
  asking = true;
  clearTimeout(timer);
  const mine = shown;
  const { older } = mine;
  const patience = setTimeout(showWaiting, PATIENCE_MS);
  try {
    const page = await get("/calls", { ...view, zone: -new Date().getTimezoneOffset(), ...extent(mine) });
    if (mine === shown) show(page, older);
  } catch (error) {
    showFailure(error);
  }
  clearTimeout(patience);
  asking = false;
  timer = setTimeout(refresh, mine !== shown || shown.older !== older ? 0 : POLL_MS);
}

/** How far down the list has to reach. It grows only while the reader has a place in it to lose. */
function extent({ version, older, saved }) {
  if (!version) return { last: saved?.last ?? view.open, more: view.open && !saved ? 20 : 0 };
  const last = $("calls").lastChild?.dataset.id;
  return older ? { last, more: PAGE } : { last: isReading() && last, seen: version };
}

const isReading = () => rows().some((row) => row.open) || place() !== undefined;

function show(page, older) {
  const first = !shown.version;
  const last = $("calls").lastChild;
  const pressed = older && document.activeElement === $("older");
  document.querySelector("main").hidden = false;
  if (page.calls) {
    if (first) $("calls").replaceChildren();
    keepingPlace(() => {
      showFigures(page);
      offer("tool", page.tools);
      offer("connection", page.connections);
      showCalls(page, !first && !older);
    });
    Object.assign(shown, { version: page.version, above: page.above });
  }
  if (older) shown.older = false;
  if (pressed) last?.nextSibling?.firstChild.focus({ preventScroll: true });
  if (first && shown.saved?.place) returnTo(shown.saved.place);
  else if (first) rowOf(view.open)?.firstChild.focus();
  rows().filter((row) => row.open).forEach(loadDetail);
  showAnswered(page, shown.above);
  if (first || !location.search.endsWith(encode({ token: tokens[0] }))) writeAddress();
}

function offer(filter, values) {
  const wanted = [...new Set(["", ...values, view[filter]])];
  const options = [...$(filter).options];
  if (JSON.stringify(wanted) !== JSON.stringify(options.map((option) => option.value))) {
    $(filter).replaceChildren(options[0], ...wanted.slice(1).map((value) => new Option(value, value)));
  }
  $(filter).value = view[filter];
}

function showView(saved) {
  for (const name of [...FILTERS, "sort"]) {
    const value = view[name] && $(name).type === "datetime-local" ? clock(Number(view[name])).replace(" ", "T") : view[name];
    if ($(name) !== document.activeElement || $(name).type !== "datetime-local") $(name).value = value;
  }
  $("range").hidden = view.period !== "chosen";
  $("clear").hidden = !FILTERS.some((name) => view[name]);
  document.body.style.minHeight = "";
  shown = { older: false, saved };
  showAdvice();
  refresh();
}

function changeView(changes, step = true) {
  clearTimeout(typingTimer);
  Object.assign(view, { text: $("text").value, open: "" }, changes);
  if (view.period !== "chosen") view.from = view.to = "";
  writeAddress(step);
  showView();
}

$("text").addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => changeView({}, !view.text), TYPING_MS);
});
$("filters").addEventListener("change", ({ target }) => {
  if (target.type === "datetime-local") changeView({ [target.id]: String(new Date(target.value).getTime() || "") }, false);
  else if (target.id !== "text") changeView({ [target.id]: target.value });
});
$("clear").addEventListener("click", () => changeView(Object.fromEntries(FILTERS.map((name) => [name, ""]))));
$("summary").addEventListener("click", ({ target }) => {
  const choice = target.closest("button")?.dataset;
  if (choice) changeView({ ...choice, ...(choice.from && { period: "chosen" }) });
});
$("older").addEventListener("click", () => {
  shown.older = true;
  refresh();
});
$("above").addEventListener("click", () => changeView({}, false));

function unlock() {
  const given = $("token").value.trim();
  tokens = [...readToken(given), given];
  $("token").value = "";
  refresh();
}
$("enter").addEventListener("click", unlock);
$("token").addEventListener("keydown", (event) => event.key === "Enter" && unlock());

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest("details")?.removeAttribute("open");
    move(0);
  } else if (!event.target.matches("input, select") && !event.ctrlKey && !event.metaKey && !event.altKey) {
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

// A browser slows the timers of a hidden tab to one a minute, so what the tab last knew is stale.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  showState("connecting");
  refresh();
});
addEventListener("popstate", () => {
  readAddress();
  showView();
});
addEventListener("pagehide", () => {
  sessionStorage.place = JSON.stringify({ view: encode(view), last: isReading() ? $("calls").lastChild.dataset.id : "", place: place() });
});

history.scrollRestoration = "manual";
tokens = readToken(location.href);
readAddress();
const beforeReload = JSON.parse(sessionStorage.place ?? "{}");
showView(beforeReload.view === encode(view) ? beforeReload : undefined);
