// Runs in the report. The page reads well without it: this adds the filter, the theme switch and the keys.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const filter = document.getElementById("filter");
const root = document.documentElement;
root.classList.add("scripted");

const texts = new WeakMap();

function holds(element, words) {
  if (!texts.has(element)) texts.set(element, element.textContent.toLowerCase());
  return words.every((word) => texts.get(element).includes(word));
}

function show(element, isShown) {
  if (element.hidden === isShown) element.hidden = !isShown;
  return isShown;
}

/** A turn whose prompt matches stays whole. Of any other, only the steps that match stay. */
function filterTurn(turn, words) {
  const isWhole = holds(turn.firstElementChild, words);
  const steps = all(".step", turn).filter((step) => show(step, isWhole || holds(step, words)));
  for (const run of all(".run", turn)) {
    if (show(run, !!run.querySelector(".step:not([hidden])")) && run.matches("details")) run.open = !isWhole;
  }
  return show(turn, isWhole || steps.length > 0);
}

function applyFilter() {
  const words = filter.value.toLowerCase().match(/\S+/g) ?? [];
  const entries = all("nav .entry");
  const counts = {
    change: all(".change").filter((change) => show(change, holds(change, words))).length,
    commit: all(".commit").filter((commit) => show(commit, holds(commit, words))).length,
    turn: all(".turn").filter((turn, index) => show(entries[index], filterTurn(turn, words))).length,
  };
  for (const section of all("section")) {
    show(section, words.length === 0 || !!section.querySelector(":is(.change, .commit, .turn):not([hidden])"));
  }
  const found = Object.entries(counts).flatMap(([noun, count]) =>
    count ? `${count} ${noun}${count > 1 ? "s" : ""}` : [],
  );
  document.getElementById("matches").value = words.length === 0 ? "" : found.join(", ") || "No match";
}

function clearFilter() {
  filter.value = "";
  applyFilter();
}

let pending;
filter.addEventListener("input", () => {
  clearTimeout(pending);
  pending = setTimeout(applyFilter, 60);
});

document.getElementById("theme").addEventListener("click", () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
});

document.addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a")?.hash.slice(1));
  if (target?.hidden) clearFilter();
  if (target?.matches(".change")) target.firstElementChild.open = true;
});

function stepTurn(direction) {
  const turns = all(".turn:not([hidden])");
  const focused = document.activeElement.closest(".turn");
  const box = focused?.getBoundingClientRect();
  const isInView = box && box.bottom > 0 && box.top < innerHeight;
  const ahead = () =>
    direction > 0
      ? turns.find((turn) => turn.getBoundingClientRect().top > 0)
      : turns.findLast((turn) => turn.getBoundingClientRect().top < 0);
  const next = isInView ? turns[turns.indexOf(focused) + direction] : ahead();
  next?.focus({ preventScroll: true });
  next?.scrollIntoView();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") clearFilter();
  if (event.target === filter) {
    if (event.key === "Escape" || event.key === "Enter") filter.blur();
  } else if (event.key === "/") {
    event.preventDefault();
    filter.select();
    filter.focus();
  } else if (event.key === "j" || event.key === "k") {
    stepTurn(event.key === "j" ? 1 : -1);
  }
});
