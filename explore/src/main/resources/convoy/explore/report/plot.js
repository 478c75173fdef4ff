// Cycles against cost, with the Pareto front as steps.

const MARGIN = { left: 62, right: 14, top: 12, bottom: 40 };
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 5 });

/** Maps values to pixels. It turns logarithmic where a few large values would flatten the rest. */
function axis(values, from, to, widestLinearRatio) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const logarithmic = least > 0 && most / least > widestLinearRatio;
  const warp = logarithmic ? Math.log : value => value;
  const pad = (warp(most) - warp(least)) * 0.05 || Math.max(1, most * 0.05);
  const [low, high] = [warp(least) - pad, warp(most) + pad];
  const room = Math.min(8, Math.max(3, Math.abs(to - from) / 50));
  const ticks = logarithmic ? decades(Math.exp(low), Math.exp(high)) : evenSteps(low, high, room);
  return { at: value => from + ((warp(value) - low) / (high - low)) * (to - from), ticks, note: logarithmic ? " (logarithmic)" : "" };
}

function evenSteps(low, high, most) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10((high - low) / most)));
  const step = [1, 2, 5, 10].map(factor => factor * unit).find(each => (high - low) / each <= most);
  const first = Math.ceil(Math.max(0, low) / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function decades(low, high) {
  const factors = high / low > 1000 ? [1] : high / low > 30 ? [1, 2, 5] : [1, 2, 3, 5, 7];
  const ticks = [];
  for (let power = 1; power <= high; power *= 10) {
    ticks.push(...factors.map(factor => factor * power).filter(tick => tick >= low && tick <= high));
  }
  return ticks;
}

/** A colour for each row, and the legend's entries. */
function colouring(rows) {
  if (view.colour < 0) {
    const present = Object.keys(RESOURCES).filter(resource => rows.some(row => resourceOf(row.run) === resource));
    return { of: row => RESOURCES[resourceOf(row.run)].colour, title: "bottleneck:", entries: present.map(resource => RESOURCES[resource]) };
  }
  const values = valuesOf(view.colour);
  const shade = value => {
    const share = values.indexOf(value) / Math.max(1, values.length - 1);
    return `hsl(${275 - 215 * share} 58% 47%)`;
  };
  const listed = values.filter((_, i) => i % Math.ceil(values.length / 10) === 0);
  return {
    of: row => shade(row.machine.settings[view.colour]),
    title: `${sweep.varied[view.colour]}:`,
    entries: listed.map(value => ({ name: String(value), colour: shade(value) })),
  };
}

function drawPlot(machines) {
  const rows = machines.filter(row => row.status === "ok");
  if (rows.length === 0) {
    show("legend");
    show("plot", html("p", { class: "empty" }, machines.length ? "Nothing to plot: no machine ran. The table says why." : "No machines to show."));
    return;
  }
  const colours = colouring(rows);
  const entry = (name, swatch) => html("span", {}, html("i", swatch), name);
  show(
    "legend",
    entry("Pareto front", { class: "swatch front" }),
    rows.some(row => row.output === "differs") && entry("another output", { class: "swatch differs" }),
    html("b", {}, colours.title),
    colours.entries.map(each => entry(each.name, { class: "swatch", style: `background:${each.colour}` })),
  );

  const { clientWidth: width, clientHeight: height } = show("plot");
  const [left, right, top, bottom] = [MARGIN.left, width - MARGIN.right, MARGIN.top, height - MARGIN.bottom];
  const x = axis(rows.map(row => row.cost), left, right, 20);
  const y = axis(rows.map(row => row.speed), bottom, top, 5);
  const front = rows.filter(row => row.front).sort((a, b) => a.cost - b.cost);
  const steps = front.map((row, i) => (i ? `H${x.at(row.cost)}` : `M${x.at(row.cost)} ${top}`) + `V${y.at(row.speed)}`).join("") + `H${right}`;
  const point = row => svg(
    "circle",
    {
      class: classes({ point: true, filtered: !row.shown, front: row.front, differs: row.output === "differs" }),
      cx: x.at(row.cost),
      cy: y.at(row.speed),
      r: row.front ? 6 : rows.length > 300 ? 3 : 4.5,
      fill: colours.of(row),
      onclick: () => pick(row.machine),
    },
    svg("title", {}, `${row.machine.label}\n${number(row.speed)} ${SPEEDS[view.speed].name}, ${number(row.cost)} ${COSTS[view.cost].name}`),
  );
  const chosen = rows.find(row => row.machine === view.machine);
  const speed = SPEEDS[view.speed].name + (view.program === ALL_PROGRAMS ? ", geometric mean" : "");
  show("plot", svg(
    "svg",
    { width, height, role: "img", "aria-label": `${speed} against ${COSTS[view.cost].name}` },
    y.ticks.map(tick => svg("g", { transform: `translate(0 ${y.at(tick)})` },
      svg("line", { class: "grid", x1: left, x2: right }),
      svg("text", { x: left - 6, y: 4, "text-anchor": "end" }, SHORT.format(tick)))),
    x.ticks.map(tick => svg("g", { transform: `translate(${x.at(tick)} 0)` },
      svg("line", { class: "grid", y1: top, y2: bottom }),
      svg("text", { y: bottom + 15, "text-anchor": "middle" }, SHORT.format(tick)))),
    svg("text", { x: (left + right) / 2, y: bottom + 32, "text-anchor": "middle" }, COSTS[view.cost].name + x.note),
    svg("text", { transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, speed + y.note),
    front.length > 0 && [svg("path", { class: "dominated", d: `${steps}V${top}Z` }), svg("path", { class: "steps", d: steps })],
    [...rows].sort((a, b) => !!a.shown - !!b.shown || !!a.front - !!b.front).map(point),
    chosen && svg("circle", { class: "marker", cx: x.at(chosen.cost), cy: y.at(chosen.speed), r: 11 }),
  ));
}
