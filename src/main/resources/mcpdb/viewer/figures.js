// The counts and the chart, which cover every call that matches.

function showFigures({ totals, chart, logged }) {
  setText("counted", totals.calls === logged ? "Calls" : `Calls of ${count(logged)}`);
  setText("count", count(totals.calls));
  setText("refused", count(totals.refused));
  setText("errors", count(totals.errors));
  setText("median", totals.calls ? duration(totals.median) : "–");
  setText("slowest", totals.calls ? duration(totals.slowest) : "–");
  showChart(chart, totals.slowest);
}

function period(ms) {
  const [length, unit] = [[86_400_000, "d"], [3_600_000, "h"], [60_000, "min"], [1000, "s"]].find(([each]) => ms >= each);
  return `${ms / length} ${unit}`;
}

/** The buttons are used again, so that a new call takes away neither the focus nor a click. */
function showChart({ from, step, bars }, slowest) {
  const chart = $("chart");
  const most = Math.max(...bars.map((bar) => bar.calls));
  while (chart.children.length > bars.length) chart.lastChild.remove();
  while (chart.children.length < bars.length) chart.append(element("button", "", ...["ok", "refused", "error", "dot"].map((part) => element("i", part))));
  bars.forEach((bar, i) => {
    const button = chart.children[i];
    const start = from + i * step;
    Object.assign(button.dataset, { from: start, to: start + step });
    button.disabled = bar.calls === 0;
    button.ariaLabel = button.title =
      `${clock(start)}: ${counted(bar.calls, "call")}, ${count(bar.refused)} refused, ${counted(bar.errors, "error")}, slowest ${duration(bar.slowest)}`;
    [bar.calls - bar.refused - bar.errors, bar.refused, bar.errors].forEach((calls, part) => {
      button.children[part].style.height = calls ? `max(2px, ${calls / most * 92}%)` : "0";
    });
    button.lastChild.style.bottom = `${bar.slowest / (slowest || 1) * 92}%`;
  });
  setText("first", bars.length ? clock(from) : "");
  setText("last", bars.length ? clock(from + bars.length * step) : "");
  setText("legend", bars.length ? `bars: calls per ${period(step)}, up to ${count(most)} · dots: slowest` : "");
}
