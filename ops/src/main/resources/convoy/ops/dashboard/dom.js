// Builds the page from descriptions. A string only ever becomes a text node or an attribute, so no name can be markup.

/** Describes an element, such as h('td.number', {title: 'Slots'}, 4). Children that are false, null or '' are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const attributes = rest[0]?.constructor === Object && !rest[0].tag ? rest.shift() : {};
  const children = rest.flat(Infinity).filter(child => child || child === 0);
  return {tag, attributes: classes.length ? {class: classes.join(' '), ...attributes} : attributes, children};
}

/** Changes only what differs, so that an update keeps the user's selection, focus and place. */
export function render(parent, ...children) {
  patchChildren(parent, h('div', children).children);
}

function patchChildren(parent, children) {
  let node = parent.firstChild;
  for (const child of children) {
    if (node?.nodeName.toLowerCase() !== (child.tag ?? '#text')) {
      const fresh = child.tag ? document.createElement(child.tag) : document.createTextNode('');
      node ? node.replaceWith(fresh) : parent.append(fresh);
      node = fresh;
    }
    if (child.tag) {
      patchAttributes(node, child.attributes);
      patchChildren(node, child.children);
    } else if (node.data !== String(child)) {
      node.data = child;
    }
    node = node.nextSibling;
  }
  while (node) {
    const surplus = node;
    node = node.nextSibling;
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
