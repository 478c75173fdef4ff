// One source file, with the cycles beside each line.

let drawnFile;

function drawSource() {
  const file = data.files[state.file];
  if (!file) {
    show("source", html("p", { class: "empty" }, "The program has no source lines. Compile it with -g."));
    return;
  }
  if (drawnFile !== file) {
    drawnFile = file;
    show("files", menu("File", data.files.map(each => each.name), state.file, index => choose({}, hottestLine(index))));
    show("source", file.note && html("p", { class: "note" }, file.note), sourceTable(file));
  }
  document.querySelector("#source .chosen")?.classList.remove("chosen");
  document.getElementById(`line-${state.line}`)?.classList.add("chosen");
}

function sourceTable(file) {
  const most = file.lines[hottestLine(state.file).line].cycles || 1;
  // Lines that took cycles are listed even if the text is missing or too short.
  const numbers = new Set([...file.text.map((_, index) => index + 1), ...Object.keys(file.lines).map(Number)]);
  const rows = [...numbers].map(line => {
    const cost = file.lines[line] ?? {};
    return html("tr", { id: `line-${line}` },
      html("td", { class: "number heat", style: `--heat:${(cost.cycles ?? 0) / most}` }, cost.cycles && number(cost.cycles)),
      html("td", { class: "number emulated", title: cost.routines?.join(", ") }, number(cost.emulation)),
      html("td", { class: "number faint" }, cost.total > cost.cycles && number(cost.total)),
      html("td", { class: "number faint" }, String(line)),
      html("td", { class: "text" }, file.text[line - 1]));
  });
  const headings = ["cycles", "of which emulation", "with callees", "line"].map(name => html("th", { class: "number" }, name));
  return html("table", {}, html("thead", {}, html("tr", {}, headings, html("th", {}))), html("tbody", {}, rows));
}

function hottestLine(file) {
  const lines = Object.entries(data.files[file].lines);
  return { file, line: Number(lines.reduce((best, each) => (each[1].cycles > best[1].cycles ? each : best))[0]) };
}

function revealLine() {
  const pane = document.getElementById("source");
  pane.scrollTop = (document.getElementById(`line-${state.line}`)?.offsetTop ?? 0) - pane.clientHeight / 2;
}
