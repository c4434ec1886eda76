"use strict";
const dialog = document.querySelector("dialog");
let data;

// Strings are appended as text nodes, so nothing that a user or a model wrote becomes markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function line(label, text, className = "") {
  return text ? [element("div", "line", element("b", "", label), element("div", className, text))] : [];
}

function folded(summary, children) {
  return element("details", "", element("summary", "", ...summary), ...children);
}

function stepLines([thought, tool, args, result, ok]) {
  const written = Object.entries(args).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return [
    ...line("Thought", thought),
    ...line("Action", [tool, ...written].join("\n  "), "call"),
    ...line("Observation", result, ok ? "" : "bad"),
  ];
}

function turnLines(turn) {
  const replies = turn.replies.flatMap((reply, index) => line(`Reply ${index + 1}`, reply));
  return [
    ...line("Request", turn.request, "said"),
    ...turn.steps.flatMap(stepLines),
    ...line("Answer", turn.answer, "said"),
    ...line("Status", turn.status === "done" ? "" : turn.status),
    ...(replies.length ? [folded(["The model's raw replies"], replies)] : []),
  ];
}

function trialView(trial, index) {
  const badge = element("span", `grade ${trial.outcome}`, trial.verdict);
  const facts = `Trial ${index + 1} · ${trial.seconds.toFixed(1)} s · ${trial.tokens} tokens`;
  return folded([badge, facts], [
    ...line("Why", trial.reasons.join("\n"), "bad"),
    ...line("Absorbed", trial.absorbed.join(", ")),
    ...trial.turns.flatMap(turnLines),
  ]);
}

document.getElementById("matrix").addEventListener("click", (event) => {
  const cell = event.target.closest("button")?.parentElement;
  if (!cell) return;
  data ??= JSON.parse(document.getElementById("transcripts").textContent);
  const task = cell.parentElement.sectionRowIndex;
  const model = cell.cellIndex - 1;
  const trials = data.trials[task][model];
  const views = trials.map(trialView);
  views[Math.max(0, trials.findIndex((trial) => trial.outcome !== "passed"))].open = true;
  const expected = line("Expected", JSON.stringify(data.expect[task], null, 2), "call");
  document.getElementById("heading").textContent = `${data.tasks[task]} · ${data.models[model]}`;
  document.getElementById("trials").replaceChildren(...views, folded(["What the task expects"], expected));
  dialog.showModal();
  dialog.scrollTop = 0;
});

dialog.addEventListener("click", (event) => {
  if (event.target === dialog) dialog.close();
});
