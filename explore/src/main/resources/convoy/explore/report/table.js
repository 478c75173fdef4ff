// The table of machines, sorted by any column.

/** More rows make the page slow to answer, and sorting or a filter brings up any other. */
const MAX_TABLE_ROWS = 2000;

/** A compiler's messages can run to pages. The panel has them whole. */
const MAX_REASON_CHARACTERS = 400;

const STATUS_OF_OUTPUT = { same: "ok", differs: "another output", disputed: "outputs disagree" };
const NATURAL = new Intl.Collator("en", { numeric: true });

const statusOf = run => STATUS_OF_OUTPUT[run.output] ?? run.status;

// A variation's name only repeats its settings.
const NAME_COLUMNS = [
  { key: "front", kind: "star", name: () => "★", of: row => (row.front ? "★" : undefined) },
  ...(sweep.varied.length ? [] : [{ key: "machine", kind: "name", of: row => row.machine.label, cell: row => breakable(row.machine.label) }]),
  ...sweep.varied.map((key, i) => ({ key, kind: "number", name: () => key.replaceAll(".", ".\u200b"), of: row => row.machine.settings[i] })),
];
const FIGURE_COLUMNS = [
  { key: "cycles", kind: "number", of: row => row.cycles },
  { key: "slower", kind: "number", name: () => "vs. fastest", of: row => row.slower, cell: row => row.slower !== undefined && signed(row.slower) },
  { key: "time", kind: "number", name: () => "time in ns", of: row => row.nanoseconds },
  { key: "cost", kind: "number", name: () => COSTS[view.cost].name, of: row => row.cost },
  { key: "instructions", kind: "number", of: row => row.instructions },
];
const FINDING_COLUMN = { key: "finding", kind: "text", name: () => "bottleneck or reason", of: row => `${statusOf(row.run)} ${finding(row.run)}`, cell: findingCell };
const COLUMNS = [...NAME_COLUMNS, ...FIGURE_COLUMNS, FINDING_COLUMN];

const tableLines = new Map();

function finding(run) {
  const text = run.status === "ok" ? run.bottleneck ?? RESOURCES[resourceOf(run)].name : run.reason ?? NOT_RUN;
  return text.length > MAX_REASON_CHARACTERS ? `${text.slice(0, MAX_REASON_CHARACTERS)}…` : text;
}

/** Among several programs, it says whose finding this is. */
function findingCell({ run, status, output }) {
  const isOwn = status === "ok" ? run.bottleneck || output === "differs" : status !== "bad-machine";
  const label = STATUS_OF_OUTPUT[output] ?? status;
  return [
    label !== "ok" && html("span", { class: "status" }, `${label} `),
    view.program === ALL_PROGRAMS && isOwn && html("b", {}, `${run.program} `),
    html("span", { class: classes({ faint: status === "ok" && !run.bottleneck }) }, finding(run)),
  ];
}

/** Empty cells go last in either direction. */
function compareRows(first, second) {
  const column = COLUMNS.find(each => each.key === view.sortBy);
  const [a, b] = [column.of(first), column.of(second)];
  if (a === undefined || b === undefined) {
    return (a === undefined) - (b === undefined);
  }
  return (view.descending ? -1 : 1) * (column.kind === "number" ? a - b : NATURAL.compare(a, b));
}

function heading(column) {
  const sorted = column.key === view.sortBy;
  const sort = () => {
    change({ sortBy: column.key, descending: sorted && !view.descending });
    document.querySelector("th[aria-sort] button").focus({ preventScroll: true });
  };
  return html(
    "th",
    { class: column.kind, "data-key": column.key, "aria-sort": sorted ? (view.descending ? "descending" : "ascending") : undefined },
    html("button", { onclick: sort, title: `Sort by ${column.key}` }, column.name?.() ?? column.key),
  );
}

/** A failure has no figures, so its reason takes their room. */
function tableLine(row) {
  const content = column => column.cell?.(row) ?? (column.kind === "number" ? number(column.of(row)) : column.of(row));
  const cell = (column, colspan) => html("td", { class: column.kind, "data-key": column.key, colspan }, content(column));
  const line = html(
    "tr",
    {
      class: classes({ front: row.front, failed: row.status !== "ok", differs: row.output && row.output !== "same" }),
      title: row.machine.name,
      tabindex: 0,
      onclick: () => pick(row.machine),
      onkeydown: event => event.key === "Enter" && pick(row.machine),
    },
    row.status === "ok"
      ? COLUMNS.map(column => cell(column))
      : [...NAME_COLUMNS.map(column => cell(column)), cell(FINDING_COLUMN, FIGURE_COLUMNS.length + 1)],
  );
  tableLines.set(row.machine, line);
  return line;
}

function drawTable(machines) {
  const rows = machines.filter(row => row.shown).sort(compareRows);
  tableLines.clear();
  document.getElementById("table").dataset.speed = SPEEDS[view.speed].key;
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
