// Requests, and the state that says whether the list can be trusted to be complete.

const PATIENCE_MS = 2000;
const TIMEOUT_MS = 20_000;
const UNANSWERED = ["waiting", "offline", "locked", "failing"];

let lastAdvice = "";

/** The server does not accept the token. */
class Locked extends Error {}

async function get(path, parameters) {
  for (const token of tokens) {
    const response = await fetch(`${path}?${encode({ ...parameters, token })}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status === 401) continue;
    if (!response.ok) throw new Error(await response.text());
    tokens = [token];
    return response.json();
  }
  throw new Locked();
}

function showState(state, advice = "") {
  $("state").className = state === "live" ? "live" : "";
  setText("state", state);
  lastAdvice = advice;
  showAdvice();
}

/** Until a new view is answered, the page still holds the calls and figures of the one before. */
function showAdvice() {
  const main = document.querySelector("main");
  const stale = UNANSWERED.includes($("state").textContent) && !shown.version && !main.hidden;
  main.classList.toggle("stale", stale);
  setText("advice", stale ? `The search and filters have not been applied: these calls and figures are from before. ${lastAdvice}`.trim() : lastAdvice);
  $("advice").hidden = !$("advice").textContent;
}

function showFailure(error) {
  $("unlock").hidden = !(error instanceof Locked);
  if (error instanceof Locked) showState("locked");
  else if (error instanceof TypeError) showState("offline", "The server is not running. Start it, or the client that runs it, and this page will carry on.");
  else if (error.name === "TimeoutError") showWaiting();
  else showState("failing", error.message);
}

function showWaiting() {
  showState("waiting", "The server has not answered yet, so the latest calls may be missing.");
}

function showAnswered(page, above) {
  $("unlock").hidden = true;
  setText("scope", page.scope);
  setText("unreadable", page.unreadable ? `${counted(page.unreadable, "line")} of the log could not be read · ` : "");
  if (page.lost) showState("incomplete", `${counted(page.lost, "call")} could not be written to the log. The server's stderr says why.`);
  else showState(above ? `${count(above)} more above` : "live");
}
