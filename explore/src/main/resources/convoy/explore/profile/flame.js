// The flame graph, with callers on top. A click on a box widens it to the whole page, and one on a caller goes back.

const ROW = 21;
const NARROWEST = 0.001;
const NARROWEST_LABELLED = 0.02;

const kindOf = fn => (fn.emulates ? "emulation" : fn.file === undefined && data.files.length ? "library" : "code");

// Gives each box its depth, and its start in cycles. Callers come before their callees.
function layOutFlame() {
  const top = { depth: -1, next: 0 };
  for (const box of data.flame) {
    const caller = data.flame[box.caller] ?? top;
    box.depth = caller.depth + 1;
    box.start = box.next = caller.next;
    caller.next += box.total;
  }
}

function drawFlame() {
  const view = state.zoom ?? { start: 0, total: data.cycles };
  const width = box => Math.min(box.start + box.total, view.start + view.total) - Math.max(box.start, view.start);
  const boxes = data.flame.filter(box => width(box) >= NARROWEST * view.total);
  const rows = boxes.reduce((most, box) => Math.max(most, box.depth + 1), 0);
  show("flame", html("div", { style: `height:${rows * ROW}px` }), boxes.map(box => {
    const fn = data.functions[box.function];
    const left = Math.max(0, box.start - view.start);
    return html("button", {
      class: classes({ box: true, [kindOf(fn)]: true, inlined: box.inlined, chosen: fn === state.fn }),
      style: `top:${box.depth * ROW}px;left:${100 * left / view.total}%;width:${100 * width(box) / view.total}%`,
      title: `${fn.name}${box.inlined ? " (inlined)" : ""}: ${plural(box.total, "cycle")}, ${percent(box.total)}`,
      onclick: () => choose({ zoom: box, fn }, fn),
    }, width(box) >= NARROWEST_LABELLED * view.total && fn.name);
  }));
}

function drawLegend() {
  const kinds = { code: "program", "code inlined": "inlined", library: "no source", emulation: "emulation" };
  show("legend", Object.entries(kinds).map(([kind, name]) => html("span", {}, html("i", { class: `swatch ${kind}` }), name)));
}
