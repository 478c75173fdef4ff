// The table of machines, sorted by any column.

/** More rows make the page slow to answer, and sorting or a filter brings up any other. */
const MAX_TABLE_ROWS = 2000;

const STATUS_OF_OUTPUT = { same: "ok", differs: "another output", disputed: "outputs disagree" };
const NATURAL = new Intl.Collator("en", { numeric: true });

// A variation's name only repeats its settings.
const COLUMNS = [
  { name: "front", kind: "star", of: row => (row.front ? "★" : undefined) },
  ...(sweep.varied.length ? [] : [{ name: "machine", kind: "name", of: row => row.machine.name }]),
  ...sweep.varied.map((name, i) => ({ name, kind: "number", of: row => row.machine.settings[i] })),
  { name: "status", kind: "status", of: row => STATUS_OF_OUTPUT[row.output] ?? row.status },
  { name: "cycles", kind: "number", of: row => row.cycles },
  { name: "instructions", kind: "number", of: row => row.instructions },
  { name: "bits", kind: "number", of: row => row.machine.bits },
  { name: "connections", kind: "number", of: row => row.machine.connections },
  { name: "bottleneck or reason", kind: "text", of: row => row.run.bottleneck ?? row.run.reason },
];

const tableLines = new Map();

/** Empty cells go last in either direction. */
function compareRows(first, second) {
  const column = COLUMNS.find(each => each.name === view.sortBy);
  const [a, b] = [column.of(first), column.of(second)];
  if (a === undefined || b === undefined) {
    return (a === undefined) - (b === undefined);
  }
  return (view.descending ? -1 : 1) * (column.kind === "number" ? a - b : NATURAL.compare(a, b));
}

function heading(column) {
  const sorted = column.name === view.sortBy;
  const sort = () => {
    change({ sortBy: column.name, descending: sorted && !view.descending });
    document.querySelector("th[aria-sort] button").focus({ preventScroll: true });
  };
  return html(
    "th",
    { class: column.kind, "aria-sort": sorted ? (view.descending ? "descending" : "ascending") : undefined },
    html("button", { onclick: sort }, column.name),
  );
}

function tableLine(row) {
  const line = html(
    "tr",
    {
      class: classes({ front: row.front, failed: row.status !== "ok", differs: row.output && row.output !== "same" }),
      title: row.machine.name,
      tabindex: 0,
      onclick: () => choose(row.machine),
      onkeydown: event => event.key === "Enter" && choose(row.machine),
    },
    COLUMNS.map(column => html("td", { class: column.kind }, column.kind === "number" ? number(column.of(row)) : column.of(row))),
  );
  tableLines.set(row.machine, line);
  return line;
}

function drawTable(allRows) {
  const rows = allRows.filter(row => row.front || !view.frontOnly).sort(compareRows);
  tableLines.clear();
  show(
    "table",
    html("table", {}, html("thead", {}, html("tr", {}, COLUMNS.map(heading))), html("tbody", {}, rows.slice(0, MAX_TABLE_ROWS).map(tableLine))),
    rows.length === 0 && html("p", { class: "empty" }, "No machines to show."),
    rows.length > MAX_TABLE_ROWS && html("p", { class: "empty" }, `Sort or filter to see the other ${number(rows.length - MAX_TABLE_ROWS)}.`),
  );
}

function markChosenLine() {
  document.querySelector("tr.chosen")?.classList.remove("chosen");
  tableLines.get(view.machine)?.classList.add("chosen");
}
