// The chosen machine: its figures, its files, its bottleneck, and how busy each part was.

const NOT_RUN = "The sweep was stopped before this run.";

function bars(title, shares) {
  return Object.keys(shares).length === 0 ? [] : [
    html("h3", {}, title),
    html("div", { class: "bars" }, Object.entries(shares).flatMap(([name, percent]) => [
      html("span", { title: name }, name),
      html("div", { class: "track" }, html("i", { style: `width:${percent}%` })),
      html("span", { class: "number" }, `${percent}%`),
    ])),
  ];
}

function programChoice(machine, shown) {
  return html("div", { class: "programs" }, machine.runs.map((run, i) => html(
    "button",
    { "aria-pressed": run === shown, title: sweep.programs[i], onclick: () => change({ detail: i }) },
    breakable(run.program),
    html("span", { class: run.status === "ok" ? "number" : "bad" }, run.status === "ok" ? number(run.cycles) : run.status),
  )));
}

/** Each fault once, with the programs that it struck. */
function faults(runs) {
  const struck = new Map();
  for (const run of runs.filter(each => each.status !== "ok" || each.output !== "same")) {
    const reason = run.status === "ok" ? "The output differs from that on other machines." : run.reason ?? NOT_RUN;
    struck.set(reason, [...(struck.get(reason) ?? []), run]);
  }
  const whose = some => (sweep.programs.length > 1 && some[0].status !== "bad-machine" ? `: ${some.map(run => run.program).join(", ")}` : "");
  return [...struck].map(([reason, some]) => html("p", { class: "finding failed" }, html("b", {}, statusOf(some[0]) + whose(some)), "\n", reason));
}

function verdict(run) {
  if (run.bottleneck) {
    return html("b", {}, run.bottleneck);
  }
  return run.reliefs.length
    ? [html("b", {}, "none found"), html("p", { class: "faint" }, `No change below saves ${Math.round(100 * sweep.leastGain)}% of the cycles.`)]
    : [html("b", {}, "not tried"), html("p", { class: "faint" }, "No larger machine was measured for this run. \"convoy sweep\" tries them, as far as its --trials allows.")];
}

function findings(run) {
  const relief = each => [
    html("span", {}, each.change, html("code", {}, each.edits ? `machine edit ${each.edits}` : "a row of this sweep")),
    html("span", { class: "number" }, signed(-100 * each.gain)),
  ];
  return [
    html("h3", {}, sweep.programs.length > 1 ? ["Bottleneck of ", html("span", { class: "verbatim" }, run.program)] : "Bottleneck"),
    html("div", { class: "finding" }, verdict(run)),
    run.reliefs.length > 0 && html("h3", {}, "Measured changes in cycles"),
    html("div", { class: "reliefs" }, run.reliefs.flatMap(relief)),
  ];
}

function use(run) {
  return [
    ...bars("Emulation, cycles in the routine", Object.fromEntries(Object.entries(run.emulation).filter(([, percent]) => percent > 0))),
    ...bars("Buses, cycles with a move", run.buses),
    ...bars("Units, cycles with a trigger", run.units),
    ...bars("Register ports, cycles in use", run.ports),
  ];
}

/** On a narrow screen, shows or hides all but the panel's heading. */
function openSheet(open) {
  document.getElementById("details").classList.toggle("open", open);
  document.getElementById("sheet")?.replaceChildren(open ? "Hide" : "Details");
}

function drawDetails(rows) {
  const row = rows.find(each => each.machine === view.machine);
  if (!row) {
    show("details", html("p", { class: "empty" }, "No machine is chosen."));
    return;
  }
  const { machine } = row;
  const all = view.program === ALL_PROGRAMS;
  const run = all && view.detail !== null ? machine.runs[view.detail] : row.run;
  const figure = (value, name) => value !== undefined && html("div", {}, html("b", {}, number(value)), name);
  const tag = (value, name) => value !== undefined && html("span", { class: "tag" }, `${name}: ${value}`);
  const isOpen = () => document.getElementById("details").classList.contains("open");
  show(
    "details",
    html("div", { class: "heading" },
      html("h2", {}, breakable(machine.label)),
      html("button", { id: "sheet", class: "action", onclick: () => openSheet(!isOpen()) })),
    machine.label !== machine.name && html("p", { class: "path" }, breakable(machine.name)),
    faults(all ? machine.runs : [run]),
    html("div", { class: "tags" },
      row.front && html("span", { class: "tag front" }, "★ Pareto front"),
      tag(machine.buses, "buses"), tag(machine.units, "units"), tag(machine.registers, "registers"),
      machine.omitted?.length > 0 && tag(machine.omitted.join(", "), "not in the costs"),
      machine.operations?.length > 0 && tag(machine.operations.join(", "), "own operations")),
    html("div", { class: "figures" },
      figure(row.cycles, all ? "mean cycles" : "cycles"), figure(row.instructions, "instructions"),
      figure(row.nanoseconds, "ns to run"), figure(machine.luts, "LUTs"), figure(machine.flipFlops, "flip-flops"),
      figure(machine.dsps, "DSP blocks"), figure(machine.delay && Math.round(1000 * machine.delay), "ps of delay"),
      figure(machine.bits, "bits wide"), figure(machine.connections, "connections")),
    saveButtons(machine),
    all && programChoice(machine, run),
    run.status === "ok" && findings(run),
    machine.files && thumbnail(machine),
    run.status === "ok" && use(run),
  );
  openSheet(isOpen());
}
