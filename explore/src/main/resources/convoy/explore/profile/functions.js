// The table of functions, and the callers and callees of the chosen one.

const MAX_FUNCTIONS = 500;

const figure = text => html("td", { class: "number" }, text);
const nameCell = (text, onclick) => html("td", { class: "name", title: text }, html("button", { onclick }, text));

function drawFunctions() {
  const heading = key => html("th", { class: "number", "aria-sort": state.order === key ? "descending" : undefined },
    html("button", { onclick: () => choose({ order: key }) }, key));
  const sorted = [...data.functions].sort((a, b) => b[state.order] - a[state.order]).slice(0, MAX_FUNCTIONS);
  show("functions", html("table", {},
    html("thead", {}, html("tr", {}, html("th", {}, "function"), heading("total"), html("th", {}), heading("own"), heading("calls"))),
    html("tbody", {}, sorted.map(fn => html("tr", { class: classes({ chosen: fn === state.fn }) },
      nameCell(fn.name, () => choose({ fn }, fn)),
      figure(number(fn.total)), figure(percent(fn.total)), figure(number(fn.own)),
      figure(fn.calls ? number(fn.calls) : fn.inlined && "inlined"))))));
}

function drawCalls() {
  const index = data.functions.indexOf(state.fn);
  const list = (title, own, other) => {
    const calls = data.calls.filter(call => call[own] === index).sort((a, b) => b.cycles - a.cycles);
    return calls.length > 0 && html("div", { class: `${other}s` }, html("h3", {}, title), html("table", {}, calls.map(call => {
      const fn = data.functions[call[other]];
      return html("tr", {},
        nameCell(fn.name + (call.line ? ` at ${place(call)}` : ""), () => choose({ fn }, other === "caller" ? call : fn)),
        figure(number(call.cycles)), figure(percent(call.cycles)), figure(call.count > 0 && plural(call.count, "call")));
    })));
  };
  show("calls", list("Called from", "callee", "caller"), list("Calls", "caller", "callee"));
}
