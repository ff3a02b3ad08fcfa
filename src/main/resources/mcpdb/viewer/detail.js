// One call, opened.

/** Called again after each answer of the server, until it has succeeded. */
async function loadDetail(row) {
  if (row.dataset.detail) return;
  row.dataset.detail = "loading";
  const show = (...nodes) => row.lastChild.replaceChildren(...nodes);
  if (!row.lastChild.hasChildNodes()) show(element("p", "status", "Loading…"));
  try {
    const entry = await get("/call", { id: row.dataset.id });
    keepingPlace(() => show(...(entry.reply ? sections(entry) : [element("p", "status", "This call is no longer in the log.")])));
    row.dataset.detail = "loaded";
  } catch {
    show(element("p", "status", "This call will be shown when the server answers again."));
    delete row.dataset.detail;
  }
}

function sections(entry) {
  return [
    ...entry.arguments.flatMap(([name, value]) => section(name, value)),
    ...entry.reply.flatMap((block) => section(`Reply to ${entry.client || "the client"}`, block.text,
      block.table && [table(block.table), element("p", "status", block.status)])),
    ...entry.statements.flatMap((sent) => section(`Sent to the database · ${duration(sent.ms)}`, sent.text)),
  ];
}

function section(title, text, content = [element("pre", "", text)]) {
  const copy = element("button", "", "Copy");
  copy.ariaLabel = `Copy: ${title}`;
  copy.addEventListener("click", async () => {
    copy.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
    setTimeout(() => { copy.textContent = "Copy"; }, 1500);
  });
  return [element("div", "heading", element("h2", "", title), copy), ...content];
}

function table(records) {
  const cell = (tag, value) => element(tag, value === null ? "null" : "", element("div", "", value ?? "NULL"));
  const rows = records.map((values, i) => element("tr", "", ...values.map((value) => cell(i ? "td" : "th", value))));
  const frame = element("div", "rows", element("table", "", ...rows));
  frame.tabIndex = 0;
  return frame;
}
