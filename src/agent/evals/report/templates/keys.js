// A grid of links is one Tab stop. The arrow keys, Home and End move within it.

function makeTabStop(link) {
  if (!link) return;
  link.closest("[data-grid]").querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  link.tabIndex = 0;
}

function neighbour(link, key) {
  const row = link.closest("[data-row]");
  const inRow = [...row.querySelectorAll("a")];
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (sideways) return inRow[inRow.indexOf(link) + sideways];
  if (key === "Home" || key === "End") {
    return [...link.closest("[data-grid]").querySelectorAll("a")].at(key === "Home" ? 0 : -1);
  }
  const onward = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[key];
  const column = link.closest("td")?.cellIndex;
  for (let next = onward && row[onward]; next; next = next[onward]) {
    // A cell with no trials has no link, and the rest of its row must stay within reach.
    const found = next.cells?.[column].querySelector("a") ?? next.querySelector("a");
    if (found) return found;
  }
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches("[data-grid] a")) makeTabStop(target);
});

document.addEventListener("keydown", (event) => {
  // Alt or Cmd with an arrow is the browser's Back and Forward.
  if (event.altKey || event.metaKey || !event.target.matches("[data-grid] a")) return;
  const next = neighbour(event.target, event.key);
  if (next) {
    event.preventDefault();
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
});

for (const grid of document.querySelectorAll("[data-grid]")) makeTabStop(grid.querySelector("a"));
