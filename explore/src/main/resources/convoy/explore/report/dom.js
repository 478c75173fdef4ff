// Builds elements. Strings become text nodes, so no name is ever read as markup.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      node.addEventListener(name.slice(2), value);
    } else if (value !== undefined) {
      node.setAttribute(name, value);
    }
  }
  return fill(node, children);
}

function fill(node, children) {
  node.replaceChildren();
  children.flat().filter(Boolean).forEach(child => node.append(child));
  return node;
}

const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (id, ...children) => fill(document.getElementById(id), children);
const classes = flags => Object.keys(flags).filter(name => flags[name]).join(" ");

const WHOLE = new Intl.NumberFormat("en");
const number = value => (value === undefined ? "" : WHOLE.format(value));
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const TENTHS = new Intl.NumberFormat("en", { signDisplay: "exceptZero", minimumFractionDigits: 1, maximumFractionDigits: 1 });
const signed = percent => `${TENTHS.format(percent).replace("-", "−")}%`;

/** A long name may break before a setting and after a directory, so that none of it need be cut off. */
const breakable = name => html("span", {}, name.split(/(?=\+)|(?<=\/)/).flatMap(part => [part, html("wbr", {})]));
