// The heading, the controls, and the redrawing after each choice.

let shownRows = [];

function change(choices) {
  Object.assign(view, choices);
  shownRows = currentRows();
  drawTable(shownRows);
  choose(shownRows.some(row => row.machine === view.machine) ? view.machine : bestValue(shownRows)?.machine);
}

function choose(machine, detail = view.detail) {
  Object.assign(view, { machine, detail });
  drawPlot(shownRows);
  drawDetails(shownRows);
  markChosenLine();
}

/** Options are pairs of a value and its text; the first is chosen. */
function menu(id, label, options, onChoice) {
  const select = html("select", { id, onchange: () => onChoice(options[select.selectedIndex][0]) }, options.map(([, text]) => html("option", {}, text)));
  return options.length > 1 && html("label", {}, label, select);
}

function drawHeading() {
  const runs = sweep.machines.flatMap(machine => machine.runs);
  const failed = runs.filter(run => run.status !== "ok").length;
  const differing = runs.filter(run => run.output && run.output !== "same").length;
  const programs = sweep.programs.length === 1 ? sweep.programs[0] : plural(sweep.programs.length, "program");
  const title = `${programs} on ${plural(sweep.machines.length, "machine")}`;
  document.title = `Convoy sweep: ${title}`;
  show("title", title);
  show(
    "counts",
    `${number(runs.length - failed)} ran`,
    failed > 0 && [" · ", html("span", { class: "bad" }, `${number(failed)} failed`)],
    differing > 0 && [" · ", html("span", { class: "bad" }, `${number(differing)} with another output`)],
    differing === 0 && runs.length - failed > 1 && " · outputs match",
  );
}

function drawControls() {
  const numbered = names => names.map((name, i) => [i, name]);
  show(
    "controls",
    sweep.programs.length > 1 && menu("program", "Program", [[ALL_PROGRAMS, "all"], ...numbered(sweep.programs)], program => change({ program })),
    menu("cost", "Cost", numbered(COSTS.map(cost => cost.name)), cost => change({ cost })),
    menu("colour", "Colour", [[-1, "bottleneck"], ...numbered(sweep.varied)], colour => change({ colour })),
  );
  show(
    "filters",
    html("input", { type: "search", id: "search", placeholder: "Find by name", "aria-label": "Find by name", oninput: event => change({ search: event.target.value }) }),
    sweep.varied.map((name, i) => menu(
      `only-${i}`,
      name,
      [[null, "any"], ...valuesOf(i).map(value => [value, String(value)])],
      value => change({ only: view.only.map((other, j) => (j === i ? value : other)) }),
    )),
    html("label", {}, html("input", { type: "checkbox", id: "front-only", onchange: event => change({ frontOnly: event.target.checked }) }), "front only"),
  );
}

drawHeading();
drawControls();
change({});
addEventListener("resize", () => drawPlot(shownRows));
