// The sweep's data, what the reader has chosen, and the rows that follow from the two.

const sweep = JSON.parse(document.getElementById("data").textContent);
const ALL_PROGRAMS = -1;

/** What the front and "the fastest" go by. Each key is that of a column. */
const SPEEDS = [
  { key: "cycles", name: "cycles", of: row => row.cycles },
  { key: "time", name: "run time in ns", of: row => row.nanoseconds },
];

const COSTS = [
  { name: "LUTs", of: row => row.machine.luts },
  { name: "flip-flops", of: row => row.machine.flipFlops },
  { name: "DSP blocks", of: row => row.machine.dsps },
  { name: "delay in ps", of: row => Math.round(1000 * row.machine.delay) },
  { name: "connections", of: row => row.machine.connections },
  { name: "instruction bits", of: row => row.machine.bits },
  { name: "program bits", of: row => row.machine.bits * row.instructions },
  { name: "buses", of: row => row.machine.buses },
  { name: "units", of: row => row.machine.units },
  { name: "registers", of: row => row.machine.registers },
];

/** What a bottleneck can be, and the two reasons why a run has none. */
const RESOURCES = {
  buses: { name: "buses", colour: "#4c78b5" },
  unit: { name: "a unit", colour: "#2a9d8f" },
  ports: { name: "register ports", colour: "#9467bd" },
  registers: { name: "registers", colour: "#d16ba5" },
  operation: { name: "an operation", colour: "#7aa83a" },
  emulation: { name: "emulation", colour: "#d4a017" },
  latency: { name: "latency", colour: "#8c564b" },
  guards: { name: "guards", colour: "#17a9cf" },
  immediates: { name: "immediates", colour: "#5b5fc7" },
  none: { name: "none found", colour: "#667085" },
  untried: { name: "not tried", colour: "#b8bfca" },
};

const WITHIN_PERCENT = [1, 2, 5, 10, 25, 50, 100];

const defaultView = () => ({
  program: sweep.programs.length > 1 ? ALL_PROGRAMS : 0,
  speed: SPEEDS.findIndex(speed => speed.key === sweep.speed),
  cost: 0,
  // The position of a varied property, or -1 for the bottleneck.
  colour: -1,
  // For each varied property, the only value to show, or null.
  only: sweep.varied.map(() => null),
  search: "",
  // How many percent slower than the fastest a machine may be, or null.
  within: null,
  frontOnly: false,
  sortBy: sweep.speed,
  descending: false,
  machine: null,
  // The program whose use of the chosen machine is shown while all are plotted, or null for the telling one.
  detail: null,
});
const view = defaultView();

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const valuesOf = property => [...new Set(sweep.machines.map(machine => machine.settings[property]))].sort((a, b) => a - b);
const gainOf = run => (run.bottleneck ? run.reliefs[0].gain : 0);
const resourceOf = run => (run.bottleneck ? run.reliefs[0].resource : run.reliefs.length ? "none" : "untried");
const hasFailed = run => run.status !== "ok" && run.status !== "not-run";

/** Each name without the directories that it can lose and still be told from the others. Options after a path stay. */
function shortNames(names) {
  const parts = names.map(name => {
    const [, path, options] = /^(.*?)( [-(].*)?$/s.exec(name);
    return { path, steps: path.split("/"), options: options ?? "" };
  });
  const owners = new Map();
  const endings = ({ steps }) => steps.map((_, i) => steps.slice(-1 - i).join("/"));
  parts.forEach(part => endings(part).forEach(ending => owners.set(ending, (owners.get(ending) ?? new Set()).add(part.path))));
  return parts.map(part => (endings(part).find(ending => ending && owners.get(ending).size === 1) ?? part.path) + part.options);
}

const programLabels = shortNames(sweep.programs);
shortNames(sweep.machines.map(machine => machine.name)).forEach((label, i) => (sweep.machines[i].label = label));
sweep.machines.forEach(machine => machine.runs.forEach((run, i) => (run.program = programLabels[i])));

/**
 * A machine's figures for the chosen programs. A geometric mean keeps a long program from drowning the others.
 * The row's run is the telling one: a failure, or else the one with the most to gain.
 */
function summarize(machine) {
  const runs = view.program === ALL_PROGRAMS ? machine.runs : [machine.runs[view.program]];
  const failed = runs.find(hasFailed) ?? runs.find(run => run.status !== "ok");
  if (failed) {
    return { machine, run: failed, status: failed.status };
  }
  const order = (a, b) => (b.output === "differs") - (a.output === "differs") || gainOf(b) - gainOf(a) || b.reliefs.length - a.reliefs.length;
  const cycles = Math.round(Math.exp(sum(runs.map(run => Math.log(run.cycles))) / runs.length));
  return {
    machine,
    run: [...runs].sort(order)[0],
    status: "ok",
    cycles,
    nanoseconds: Math.round(cycles * machine.delay),
    instructions: sum(runs.map(run => run.instructions)),
    output: ["differs", "disputed", "same"].find(match => runs.some(run => run.output === match)),
  };
}

/** Every machine's row. The front and the fastest are those of all machines: a filter only hides rows. */
function currentRows() {
  const rows = sweep.machines.map(summarize);
  const ran = rows.filter(row => row.status === "ok");
  ran.forEach(row => Object.assign(row, { speed: SPEEDS[view.speed].of(row), cost: COSTS[view.cost].of(row) }));
  let last = null;
  for (const row of ran.filter(row => row.output !== "differs").sort((a, b) => a.cost - b.cost || a.speed - b.speed)) {
    row.front = last === null || row.speed < last.speed || (row.speed === last.speed && row.cost === last.cost);
    last = row.front ? row : last;
  }
  ran.forEach(row => (row.slower = last === null ? undefined : (100 * (row.speed - last.speed)) / last.speed));
  rows.forEach(row => (row.shown = passesFilters(row)));
  return rows;
}

function passesFilters(row) {
  return view.only.every((value, i) => value === null || row.machine.settings[i] === value)
    && row.machine.name.toLowerCase().includes(view.search.toLowerCase())
    && (view.within === null || (row.slower <= view.within && row.output !== "differs"))
    && (row.front || !view.frontOnly);
}

/** The machine for which time times cost is least, on the front if any is: a fair first look. */
function bestValue(rows) {
  const choice = [rows.filter(row => row.front), rows.filter(row => row.status === "ok")].find(some => some.length);
  return choice ? choice.reduce((a, b) => (b.speed * b.cost < a.speed * a.cost ? b : a)) : rows[0];
}
