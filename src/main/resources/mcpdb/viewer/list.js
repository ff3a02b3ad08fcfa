// The list of calls, and the reader's place in it.

const OUTCOMES = ["ok", "refused", "error"];

const rows = () => [...$("calls").children];
const rowOf = (id) => rows().find((row) => row.dataset.id === id);

function newRow(call, fresh) {
  const time = element("time", "", clock(call.time));
  time.title = time.dateTime = new Date(call.time).toISOString();
  const [tool, connection] = ["tool", "connection"].map((name) => Object.assign(element("span", name, call[name]), { title: call[name] }));
  const summary = element("summary", "", time, element("span", `outcome ${OUTCOMES.includes(call.outcome) ? call.outcome : ""}`, call.outcome),
    tool, element("span", "gist", call.gist), connection, element("span", "size", size(call.bytes)), element("span", "took", duration(call.ms)));
  const row = element("details", fresh ? "fresh" : "", summary, element("div", "detail"));
  row.dataset.id = call.id;
  row.open = call.id === view.open;
  row.addEventListener("toggle", () => {
    if (row.open) loadDetail(row);
    if (row.open || view.open === call.id) view.open = row.open ? call.id : "";
    writeAddress();
  });
  return row;
}

/** The row that the reader is at, if any: one in sight that has the focus or is open, or else the first in sight. */
function place() {
  const inSight = rows().filter((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  const row = inSight.find((each) => each.contains(document.activeElement)) ?? inSight.find((each) => each.open) ?? (scrollY > 0 ? inSight[0] : undefined);
  return row && { id: row.dataset.id, top: row.getBoundingClientRect().top };
}

function returnTo({ id, top }) {
  const moved = (rowOf(id)?.getBoundingClientRect().top ?? top) - top;
  if (!moved) return;
  // A short page could not scroll that far.
  document.body.style.minHeight = `${scrollY + moved + innerHeight}px`;
  scrollBy(0, moved);
}

function keepingPlace(change) {
  const before = place();
  change();
  if (before) returnTo(before);
}

/** Rows that stay are not touched, so they keep their focus, their selection and what is open in them. */
function showCalls(page, fresh) {
  const wanted = new Set(page.calls.map((call) => call.id));
  rows().filter((row) => !wanted.has(row.dataset.id)).forEach((row) => row.remove());
  let next = $("calls").firstChild;
  for (const call of page.calls) {
    if (next?.dataset.id === call.id) next = next.nextSibling;
    else $("calls").insertBefore(newRow(call, fresh), next);
  }
  $("above").hidden = !page.above;
  setText("above", `Back to the top (${count(page.above)} more)`);
  $("older").hidden = !page.below;
  setText("older", `${view.sort ? "More" : "Older"} calls (${count(page.below)})`);
  $("empty").hidden = page.calls.length > 0;
  setText("empty", page.logged ? "No call matches." : "No calls yet. They appear here as they are answered.");
}

function move(step) {
  const all = rows();
  const current = all.indexOf(document.activeElement.closest("details"));
  const next = current < 0 ? rowOf(place()?.id) ?? all[0] : all[Math.max(0, current + step)];
  (next?.firstChild ?? $("older")).focus();
}
