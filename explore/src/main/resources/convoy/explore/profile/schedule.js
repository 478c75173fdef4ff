// A hot loop's schedule: a row for each cycle and a column for each bus.

const mean = value => value.toLocaleString("en", { maximumFractionDigits: 1 });

// The line that most of the loop's moves come from.
function homeOf(loop) {
  const counts = new Map();
  loop.rows.flatMap(row => row.moves).filter(move => move.line).map(place).forEach(at => counts.set(at, (counts.get(at) ?? 0) + 1));
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? `address ${loop.rows[0].address}`;
}

// The part of the loop's cycles in which it has a move of some kind.
function shareOf(loop, test) {
  const runs = rows => rows.reduce((sum, row) => sum + row.runs, 0);
  return `${Math.round(100 * runs(loop.rows.filter(row => row.moves.some(test))) / runs(loop.rows))}%`;
}

function drawSchedule() {
  const loop = data.loops[state.loop];
  if (!loop) {
    show("schedule", html("p", { class: "empty" }, "The run repeated no loop."));
    return;
  }
  const units = [...new Set(loop.rows.flatMap(row => row.moves).map(move => move.triggers).filter(Boolean))].sort();
  show("loop-facts", [
    `${mean(loop.cycles / loop.passes)} cycles for each of ${number(loop.passes)} passes, without callees.`,
    units.length > 0 && ` Units triggered: ${units.map(unit => `${unit} ${shareOf(loop, move => move.triggers === unit)}`).join(", ")}.`,
    " Orange moves start an operation, and empty cells carry no move.",
    loop.length > loop.rows.length && ` These are the first ${loop.rows.length} of ${number(loop.length)} instructions.`,
  ]);
  const immediates = loop.rows.some(row => row.immediates.length);
  show("schedule", html("table", {},
    html("thead", {}, html("tr", {},
      ["cycle", "address", "runs"].map(name => html("th", { class: "number" }, name)),
      data.buses.map((bus, index) => html("th", { class: "bus" }, `${bus} · ${shareOf(loop, move => move.bus === index)}`)),
      immediates && html("th", {}, "long immediates"))),
    html("tbody", {}, loop.rows.map((row, cycle) => html("tr", { class: classes({ seldom: 2 * row.runs < loop.passes }) },
      [String(cycle), String(row.address), number(row.runs)].map(text => html("td", { class: "number faint" }, text)),
      data.buses.map((_, bus) => moveCell(row.moves.find(move => move.bus === bus))),
      immediates && html("td", {}, row.immediates.join(", ")))))));
}

function moveCell(move) {
  if (!move) {
    return html("td", { class: "idle" });
  }
  const chosen = move.line && move.file === state.file && move.line === state.line && state.traced;
  return html("td", { class: classes({ move: true, trigger: move.triggers, chosen }), title: move.line && place(move) },
    move.line ? html("button", { onclick: () => choose({ traced: true }, move) }, move.text) : move.text);
}

function drawLoopMenu() {
  const names = data.loops.map(loop => `${percent(loop.cycles)} in ${loop.function}, ${homeOf(loop)}`);
  show("loops", names.length > 0 && menu("Loop", names, 0, loop => choose({ loop })));
}
