// The sweep's data, what the reader has chosen, and the rows that follow from the two.

const sweep = JSON.parse(document.getElementById("data").textContent);
const ALL_PROGRAMS = -1;

const COSTS = [
  { name: "connections", of: row => row.machine.connections },
  { name: "instruction bits", of: row => row.machine.bits },
  { name: "program bits", of: row => row.machine.bits * row.instructions },
  { name: "buses", of: row => row.machine.buses },
  { name: "units", of: row => row.machine.units },
  { name: "registers", of: row => row.machine.registers },
];

const LIMITS = {
  buses: { name: "buses", colour: "#4c78b5", advice: "More buses should help." },
  unit: { name: "a unit", colour: "#2a9d8f", advice: "Another such unit should help." },
  ports: { name: "register ports", colour: "#9467bd", advice: "More ports, or another register file, should help." },
  emulation: { name: "emulation", colour: "#d4a017", advice: "A unit with the missing operation should help." },
  latency: { name: "latency", colour: "#8b95a5", advice: "Operations wait for results and jumps. Shorter latencies or more registers may help." },
};

const view = {
  program: sweep.programs.length > 1 ? ALL_PROGRAMS : 0,
  cost: 0,
  // The position of a varied property, or -1 for the bottleneck.
  colour: -1,
  // For each varied property, the only value to show, or null.
  only: sweep.varied.map(() => null),
  search: "",
  frontOnly: false,
  sortBy: "cycles",
  descending: false,
  machine: null,
  // The program whose use of the machine is shown while all are plotted, or null for the longest.
  detail: null,
};

const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const valuesOf = property => [...new Set(sweep.machines.map(machine => machine.settings[property]))].sort((a, b) => a - b);

/** A machine's figures for the chosen programs. A geometric mean keeps a long program from drowning the others. */
function summarize(machine) {
  const runs = view.program === ALL_PROGRAMS ? machine.runs : [machine.runs[view.program]];
  const failed = runs.find(run => run.status !== "ok");
  if (failed) {
    return { machine, run: failed, status: failed.status };
  }
  return {
    machine,
    run: runs.reduce((a, b) => (b.cycles > a.cycles ? b : a)),
    status: "ok",
    cycles: Math.round(Math.exp(sum(runs.map(run => Math.log(run.cycles))) / runs.length)),
    instructions: sum(runs.map(run => run.instructions)),
    output: ["differs", "disputed", "same"].find(match => runs.some(run => run.output === match)),
  };
}

/** The machines that pass the filters, with the Pareto front among them marked. */
function currentRows() {
  const rows = sweep.machines
    .filter(machine => view.only.every((value, i) => value === null || machine.settings[i] === value))
    .filter(machine => machine.name.toLowerCase().includes(view.search.toLowerCase()))
    .map(summarize);
  const ran = rows.filter(row => row.status === "ok");
  ran.forEach(row => (row.cost = COSTS[view.cost].of(row)));
  let last = null;
  for (const row of ran.filter(row => row.output !== "differs").sort((a, b) => a.cost - b.cost || a.cycles - b.cycles)) {
    row.front = last === null || row.cycles < last.cycles || (row.cycles === last.cycles && row.cost === last.cost);
    last = row.front ? row : last;
  }
  return rows;
}

/** The machine on the front for which cycles times cost is least: a fair first look. */
function bestValue(rows) {
  const front = rows.filter(row => row.front);
  return front.length ? front.reduce((a, b) => (b.cycles * b.cost < a.cycles * a.cost ? b : a)) : rows[0];
}
