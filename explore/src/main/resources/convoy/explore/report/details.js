// The chosen machine: its figures, its bottleneck, and how busy each part was.

function bars(title, shares) {
  return [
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
    { "aria-pressed": run === shown, onclick: () => choose(machine, i) },
    html("span", {}, sweep.programs[i]),
    html("span", { class: run.status === "ok" ? "number" : "bad" }, run.status === "ok" ? number(run.cycles) : run.status),
  )));
}

function findings(run) {
  if (run.status !== "ok") {
    return [html("p", { class: "finding failed" }, html("b", {}, run.status), "\n", run.reason)];
  }
  return [
    html("h3", {}, "Bottleneck"),
    html("div", { class: "finding" }, html("b", {}, run.bottleneck), html("p", { class: "faint" }, LIMITS[run.limit].advice)),
    run.output !== "same" && html("p", { class: "finding failed" }, "The program's output differs from that on other machines."),
    ...bars("Buses, cycles with a move", run.buses),
    ...bars("Units, cycles with a trigger", run.units),
    ...bars("Register ports, cycles in use", run.ports),
  ];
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
  const tag = (count, name) => count !== undefined && html("span", { class: "tag" }, `${name}: ${count}`);
  show(
    "details",
    html("h2", {}, machine.name.split(/(?=\+)/).flatMap(part => [part, html("wbr", {})])),
    html("div", { class: "tags" },
      row.front && html("span", { class: "tag front" }, "★ Pareto front"),
      tag(machine.buses, "buses"), tag(machine.units, "units"), tag(machine.registers, "registers")),
    html("div", { class: "figures" },
      figure(row.cycles, all ? "mean cycles" : "cycles"), figure(row.instructions, "instructions"),
      figure(machine.bits, "bits wide"), figure(machine.connections, "connections")),
    all && programChoice(machine, run),
    findings(run),
  );
}
