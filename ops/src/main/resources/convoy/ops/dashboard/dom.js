// Builds the page from descriptions. A string only ever becomes a text node or an attribute, so no name can be markup.

/** Describes an element, such as h('td.number', {title: 'Slots'}, 4). Children that are false, null or '' are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const attributes = rest[0]?.constructor === Object && !rest[0].tag ? rest.shift() : {};
  const children = rest.flat(Infinity).filter(child => child || child === 0);
  return {tag, attributes: classes.length ? {class: classes.join(' '), ...attributes} : attributes, children};
}

/**
 * Changes only what differs, so that an update keeps the user's selection, focus and place. An element with a `data-key`
 * stays the same element wherever it moves among its siblings.
 */
export function render(parent, ...children) {
  const focused = document.activeElement;
  patchChildren(parent, h('div', children).children);
  // Moving an element takes the focus from it.
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({preventScroll: true});
}

const keyOf = node => node.described?.['data-key'];

function patchChildren(parent, children) {
  const wanted = new Set(children.map(child => child.attributes?.['data-key']));
  const keyed = new Map();
  for (const old of [...parent.childNodes].filter(old => keyOf(old) !== undefined)) {
    wanted.has(keyOf(old)) ? keyed.set(keyOf(old), old) : old.remove();
  }
  let next = parent.firstChild;
  for (const child of children) {
    const key = child.attributes?.['data-key'];
    const fits = next?.nodeName.toLowerCase() === (child.tag ?? '#text') && keyOf(next) === key;
    const node = fits ? next : keyed.get(key) ?? (child.tag ? document.createElement(child.tag) : document.createTextNode(''));
    fits ? next = next.nextSibling : parent.insertBefore(node, next);
    if (child.tag) {
      patchAttributes(node, child.attributes);
      patchChildren(node, child.children);
    } else if (node.data !== String(child)) {
      node.data = child;
    }
  }
  while (next) {
    const surplus = next;
    next = next.nextSibling;
    surplus.remove();
  }
}

function patchAttributes(element, attributes) {
  const before = element.described ?? {};
  for (const name of Object.keys({...before, ...attributes})) {
    const value = attributes[name];
    if (value === before[name]) continue;
    if (value === undefined) element.removeAttribute(name);
    // The page's security policy allows no style attribute in markup.
    else if (name === 'style') element.style.cssText = value;
    else element.setAttribute(name, value);
  }
  element.described = attributes;
}
