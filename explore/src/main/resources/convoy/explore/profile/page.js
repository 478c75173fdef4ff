// The page's state, and what redraws it.

const data = JSON.parse(document.getElementById("data").textContent);
const state = { order: "total", loop: 0, fn: data.functions.reduce((best, fn) => (fn.own > best.own ? fn : best), data.functions[0]) };

const percent = cycles => `${(100 * cycles / Math.max(1, data.cycles)).toFixed(1)}%`;
const place = at => `${data.files[at.file].name}:${at.line}`;

function menu(label, names, chosen, onchange) {
  return html("select", { "aria-label": label, onchange: event => onchange(event.target.selectedIndex) },
    names.map((name, index) => html("option", { selected: index === chosen ? "" : undefined }, name)));
}

// Changes the state, and goes to a place in the source if that has a line.
function choose(changes, at) {
  Object.assign(state, { traced: false }, changes, at?.line && { file: at.file, line: at.line });
  drawFlame();
  drawFunctions();
  drawCalls();
  drawSource();
  drawSchedule();
  if (at?.line) {
    revealLine();
  }
}

function bars(title, counts) {
  return html("div", {}, html("h2", {}, title), html("div", { class: "bars" }, counts.flatMap(({ name, count }) => [
    html("span", {}, name),
    html("div", { class: "track" }, html("i", { style: `width:${percent(count)}` })),
    html("span", { class: "number" }, percent(count)),
  ])));
}

const emulated = data.functions.filter(fn => fn.emulates).reduce((sum, fn) => sum + fn.own, 0);
show("title", data.title);
show("counts", plural(data.cycles, "cycle"), emulated > 0 && ` · ${percent(emulated)} in emulation`);
show("notes", data.notes.map(note => html("p", { class: "note" }, note)));
show("usage", bars("Moves by bus", data.busUse), bars("Triggers by unit", data.unitUse));
drawLegend();
drawLoopMenu();
layOutFlame();
choose({}, data.files.length ? hottestLine(0) : undefined);
