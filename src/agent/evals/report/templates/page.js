// The URL's fragment is the only state: `#trials?FILTERS` is a list, and `#trial?...` a transcript.

const PAGE = 100;
const $ = (id) => document.getElementById(id);
const dialog = document.querySelector("dialog");
let data;
let listed = [];
let lastRead;

// Parsed on first use, so that its size does not delay the opening.
function load() {
  data ??= JSON.parse($("data").textContent);
  data.taskById ??= new Map(data.tasks.map((task) => [task.id, task]));
}

// Strings are appended as text nodes, so nothing that a user or a model wrote becomes markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function linkTo({ candidate, task, repeat }, className, ...children) {
  const link = element("a", className, ...children);
  link.href = `#trial?${new URLSearchParams({ candidate, task, repeat })}`;
  link.tabIndex = -1;
  return link;
}

function badge(trial) {
  return element("span", `grade ${trial.outcome}`, trial.verdict);
}

function lineView(index) {
  const [label, text, style, caption, dropped] = data.lines[index];
  const body = element("div", style, caption && element("small", "", caption), text);
  if (dropped) body.append(element("del", "", dropped));
  body.dir = "auto";
  return element("div", "line", element("b", "", label), body);
}

function repeatsView(trial) {
  const repeats = data.trials.filter((t) => t.candidate === trial.candidate && t.task === trial.task);
  if (repeats.length < 2) return "";
  const view = element("nav", "repeats");
  view.dataset.grid = view.dataset.row = "";
  for (const other of repeats) {
    const link = linkTo(other, `grade ${other.outcome}`, `Trial ${other.repeat + 1}: ${other.verdict}`);
    view.append(link);
    if (other === trial) {
      link.ariaCurrent = "page";
      makeTabStop(link);
    }
  }
  return view;
}

function showTrial(fields) {
  const isNamed = (trial) => ["candidate", "task", "repeat"].every((key) => `${trial[key]}` === fields.get(key));
  const trial = data.trials.find(isNamed);
  if (!trial) {
    $("heading").textContent = "No such trial";
    $("transcript").replaceChildren("This link is to a trial that the report does not hold.");
    return;
  }
  lastRead = trial;
  const task = data.taskById.get(trial.task);
  const tools = element("details", "", element("summary", "", "The task's tools"), ...task.tools.map(lineView));
  $("heading").textContent = `${trial.task} · ${data.candidates[trial.candidate]}`;
  $("transcript").replaceChildren(
    repeatsView(trial),
    element("p", "muted", badge(trial), trial.facts),
    ...[...trial.findings, ...task.expected].map(lineView),
    task.tools.length ? tools : "",
    element("h3", "", "Transcript"),
    ...[...task.lines, ...trial.lines].map(lineView),
  );
  $("view").focus();
}

function holdsWord(word) {
  data.lowered ??= data.lines.map(([, text, , caption, dropped]) => `${caption} ${text}${dropped}`.toLowerCase());
  const holds = data.lowered.map((text) => text.includes(word));
  return (trial, task) =>
    task.id.toLowerCase().includes(word) ||
    [trial.findings, trial.lines, task.lines].some((lines) => lines.some((index) => holds[index]));
}

function matching(fields) {
  const words = (fields.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean).map(holdsWord);
  const fits = (name, ...values) => !fields.get(name) || values.includes(fields.get(name));
  return data.trials.filter((trial) => {
    const task = data.taskById.get(trial.task);
    return (
      // Controls and the baseline are listed only when asked for, as they are in no total.
      (fields.get("candidate") ? fits("candidate", trial.candidate) : !trial.aside) &&
      fits("outcome", trial.outcome) &&
      fits("class", ...trial.classes) &&
      fits("kind", task.kind) &&
      fits("language", task.language) &&
      words.every((holds) => holds(trial, task))
    );
  });
}

function entryView(trial) {
  const [, why = ""] = data.lines[trial.outcome === "passed" ? trial.lines[0] : trial.findings[0]] ?? [];
  const where = element("span", "muted", ` · ${data.candidates[trial.candidate]} · trial ${trial.repeat + 1}`);
  const name = element("span", "", element("b", "", trial.task), where);
  const row = element("div", "", linkTo(trial, "entry", badge(trial), name, element("span", "why", why)));
  row.dataset.row = "";
  return row;
}

function showEntries(count) {
  $("entries").append(...listed.slice($("entries").children.length, count).map(entryView));
  $("more").hidden = count >= listed.length;
}

function showList(fields) {
  for (const input of $("filters").elements) {
    // Setting a value that is there already would interrupt typing through an input method.
    const value = fields.get(input.name) ?? "";
    if (input.value !== value) input.value = value;
  }
  listed = matching(fields);
  $("heading").textContent = `${listed.length.toLocaleString("en")} trial${listed.length === 1 ? "" : "s"}`;
  $("entries").replaceChildren();
  const place = listed.indexOf(lastRead);
  lastRead = undefined;
  showEntries(PAGE + Math.max(0, place));
  const links = $("entries").querySelectorAll("a");
  makeTabStop(links[0]);
  links[place]?.focus();
}

function route() {
  const [view, ...query] = location.hash.slice(1).split("?");
  if (view !== "trial" && view !== "trials") {
    lastRead = undefined;
    dialog.close();
    return;
  }
  load();
  $("list").hidden = view !== "trials";
  $("transcript").hidden = view !== "trial";
  if (!dialog.open) dialog.showModal();
  $("view").scrollTop = 0;
  (view === "trial" ? showTrial : showList)(new URLSearchParams(query.join("?")));
}

$("filters").addEventListener("input", ({ target }) => {
  const chosen = [...new FormData($("filters"))].filter(([, value]) => value);
  const fragment = `#trials?${new URLSearchParams(chosen)}`;
  // Back undoes a choice of filter, but not each letter of a search.
  if (target.name === "q") location.replace(fragment);
  else location.assign(fragment);
});
$("filters").addEventListener("submit", (event) => event.preventDefault());
$("more").addEventListener("click", () => showEntries($("entries").children.length + PAGE));

// No element has this id, so the page stays where it was scrolled to.
const leave = () => location.assign("#overview");
$("close").addEventListener("click", leave);
dialog.addEventListener("cancel", leave);
window.addEventListener("hashchange", route);
route();
