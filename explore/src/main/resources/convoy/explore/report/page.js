// The heading, the controls, and the redrawing after each choice.

let allRows = [];

/** Applies the reader's choices, and keeps them in the address. */
function change(choices) {
  Object.assign(view, choices);
  // The table and its scroll position stay when only the panel changes.
  if (Object.keys(choices).some(choice => choice !== "machine" && choice !== "detail")) {
    drawRows();
  }
  drawChoice();
  writeAddress();
}

function pick(machine) {
  change({ machine, detail: null });
  document.getElementById("details").scrollTop = 0;
  openSheet(true);
}

function drawRows() {
  allRows = currentRows();
  drawTable(allRows);
  const shown = allRows.filter(row => row.shown);
  if (!shown.some(row => row.machine === view.machine)) {
    Object.assign(view, { machine: bestValue(shown)?.machine ?? null, detail: null });
  }
}

function drawChoice() {
  drawPlot(allRows);
  drawDetails(allRows);
  markChosenLine();
}

/** Options are pairs of a value and its text. */
function menu(id, label, options, chosen, onChoice) {
  const option = ([value, text]) => html("option", { selected: value === chosen ? "" : undefined }, text);
  const select = html("select", { id, onchange: () => onChoice(options[select.selectedIndex][0]) }, options.map(option));
  return options.length > 1 && html("label", {}, label, select);
}

/** All counts are of machines, and each machine is in one of them. */
function drawHeading() {
  const kindOf = ({ runs }) => {
    if (runs.some(hasFailed)) {
      return "failed";
    }
    return runs.some(run => run.status !== "ok") ? "unfinished" : runs.some(run => run.output !== "same") ? "with another output" : "ran";
  };
  const count = kind => sweep.machines.filter(machine => kindOf(machine) === kind).length;
  const several = sweep.programs.length > 1;
  const title = `${several ? plural(sweep.programs.length, "program") : programLabels[0]} on ${plural(sweep.machines.length, "machine")}`;
  document.title = `${sweep.command}: ${title}`;
  show("command", sweep.command);
  show("title", title);
  show(
    "counts",
    `${plural(count("ran"), "machine")} ran${several ? " every program" : ""}${count("ran") > 1 ? " with the same output" : ""}`,
    ...["with another output", "failed", "unfinished"].map(kind => count(kind) > 0 && [" · ", html("span", { class: "bad" }, `${number(count(kind))} ${kind}`)]),
    sweep.note && [" · ", html("b", { class: "bad" }, sweep.note)],
  );
}

function drawControls() {
  const numbered = names => names.map((name, i) => [i, name]);
  show(
    "controls",
    sweep.programs.length > 1 && menu("program", "Program", [[ALL_PROGRAMS, "all"], ...numbered(programLabels)], view.program, program => change({ program })),
    menu("speed", "Speed", numbered(SPEEDS.map(speed => speed.name)), view.speed, speed => change({ speed, sortBy: SPEEDS[speed].key, descending: false })),
    menu("cost", "Cost", numbered(COSTS.map(cost => cost.name)), view.cost, cost => change({ cost })),
    menu("colour", "Colour", [[-1, "bottleneck"], ...numbered(sweep.varied)], view.colour, colour => change({ colour })),
  );
  show(
    "filters",
    html("input", { type: "search", id: "search", value: view.search, placeholder: "Find by name", "aria-label": "Find by name", oninput: event => change({ search: event.target.value }) }),
    menu("within", "vs. fastest", [[null, "any"], ...WITHIN_PERCENT.map(percent => [percent, `within ${percent}%`])], view.within, within => change({ within })),
    sweep.varied.map((name, i) => menu(
      `only-${i}`,
      name,
      [[null, "any"], ...valuesOf(i).map(value => [value, String(value)])],
      view.only[i],
      value => change({ only: view.only.map((other, j) => (j === i ? value : other)) }),
    )),
    html("label", {}, html("input", { type: "checkbox", id: "front-only", checked: view.frontOnly ? "" : undefined, onchange: event => change({ frontOnly: event.target.checked }) }), "front only"),
  );
}

function followAddress() {
  Object.assign(view, readAddress());
  const namesMachine = view.machine !== null;
  drawControls();
  drawRows();
  drawChoice();
  openSheet(namesMachine);
}

drawHeading();
followAddress();
addEventListener("hashchange", followAddress);
new ResizeObserver(() => drawPlot(allRows)).observe(document.getElementById("chart"));
