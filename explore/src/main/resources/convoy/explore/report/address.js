// Keeps the reader's choices in the page's address, so that they survive a reload and can be sent to someone else.

/** For each choice, the values that it can have, each with the word that stands for it. Names outlast another sweep; positions would not. */
function addressFields() {
  const named = names => names.map((name, i) => [i, name]);
  const plain = values => values.map(value => [value, String(value)]);
  return {
    machine: sweep.machines.map(machine => [machine, machine.name]),
    program: named(sweep.programs),
    detail: named(sweep.programs),
    speed: named(SPEEDS.map(speed => speed.key)),
    cost: named(COSTS.map(cost => cost.name)),
    colour: named(sweep.varied),
    within: plain(WITHIN_PERCENT),
    frontOnly: plain([true]),
    sortBy: plain(COLUMNS.map(column => column.key)),
    descending: plain([true]),
  };
}

function writeAddress() {
  const usual = defaultView();
  const words = new URLSearchParams();
  for (const [field, choices] of Object.entries(addressFields())) {
    if (view[field] !== usual[field]) {
      words.set(field, choices.find(([value]) => value === view[field])[1]);
    }
  }
  view.only.forEach((value, i) => value !== null && words.set(`only.${sweep.varied[i]}`, value));
  if (view.search) {
    words.set("search", view.search);
  }
  history.replaceState(null, "", `#${words}`);
}

/** What the address names but this report lacks keeps its default. */
function readAddress() {
  const words = new URLSearchParams(location.hash.slice(1));
  const read = defaultView();
  for (const [field, choices] of Object.entries(addressFields())) {
    read[field] = choices.find(([, word]) => word === words.get(field))?.[0] ?? read[field];
  }
  read.only = sweep.varied.map((name, i) => valuesOf(i).find(value => String(value) === words.get(`only.${name}`)) ?? null);
  read.search = words.get("search") ?? "";
  return read;
}
