// The chosen machine's files, which the page holds as gzip in Base64: to save, and to look at.

const FILE_KINDS = {
  adf: { label: "ADF", ending: ".adf" },
  // An operation file that is called base.opp or double.opp is not read, whatever the machine is called.
  opp: { label: "Operations", ending: "-operations.opp" },
  svg: { label: "Drawing", ending: ".svg" },
};

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), character => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

async function save(machine, kind) {
  const content = new Blob([await unpack(machine.files[kind]).arrayBuffer()], { type: "application/octet-stream" });
  const stem = machine.name.split("/").pop().replace(/\.adf$/i, "");
  const link = html("a", { href: URL.createObjectURL(content), download: stem + FILE_KINDS[kind].ending });
  link.click();
  // The browser reads the content after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function drawingOf(machine) {
  return new DOMParser().parseFromString(await unpack(machine.files.svg).text(), "image/svg+xml").documentElement;
}

async function enlarge(machine) {
  const shading = machine.runs.filter(run => run.status === "ok").length > 1 ? "Shaded by the mean use of the programs that ran." : "";
  const close = html("button", { class: "action", onclick: () => document.getElementById("drawing").close() }, "Close");
  show(
    "drawing",
    html("div", { class: "heading" }, html("p", { class: "faint" }, shading), close),
    html("div", { class: "scroller", tabindex: 0 }, await drawingOf(machine)),
  ).showModal();
}

function saveButtons(machine) {
  if (!machine.files) {
    // A machine that could not be read has no costs either.
    return machine.connections !== undefined
      && html("p", { class: "faint" }, "This report is too large to hold every machine's files. --save-machines writes them all.");
  }
  const button = kind => html("button", { id: `save-${kind}`, class: "action", onclick: () => save(machine, kind) }, `↓ ${FILE_KINDS[kind].label}`);
  return html("div", { class: "actions" }, Object.keys(FILE_KINDS).filter(kind => machine.files[kind]).map(button));
}

function thumbnail(machine) {
  const button = html("button", { id: "thumbnail", "aria-label": "Enlarge the drawing", onclick: () => enlarge(machine) });
  drawingOf(machine).then(drawing => button.append(drawing));
  return button;
}
