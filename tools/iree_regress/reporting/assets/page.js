// Text from results and records is only ever set as textContent.
const byId = (id) => document.getElementById(id);
const matrix = byId("matrix");
const details = JSON.parse(byId("details").textContent);
const pages = JSON.parse(byId("pages").textContent);
const searchTexts = new Map();
let chosen = matrix.querySelector("tr:not([hidden]) td[data-n]");

function searchText(row) {
  if (!searchTexts.has(row)) {
    const { repro, summary, issues, tags } = row.parentElement.dataset;
    const numbers = new Set([...row.querySelectorAll("[data-n]")].map((cell) => cell.dataset.n));
    const diagnoses = [...numbers].map((n) => details[n][1]);
    searchTexts.set(row, [repro, summary, issues, tags, ...diagnoses].join(" ").toLowerCase());
  }
  return searchTexts.get(row);
}

function applyFilters() {
  const words = byId("words").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [status, variant, proof] = ["status", "variant", "proof"].map((id) => byId(id).value);
  const withMinor = byId("variants").checked || variant || status;
  let shown = 0;
  for (const repro of matrix.tBodies) {
    for (const row of repro.rows) {
      row.hidden = !(
        (withMinor || !("minor" in row.dataset)) &&
        (!status || row.dataset.statuses.split(" ").includes(status)) &&
        (!variant || row.cells[1].textContent === variant) &&
        (!proof || repro.dataset.proof === proof) &&
        words.every((word) => searchText(row).includes(word))
      );
    }
    repro.hidden = [...repro.rows].every((row) => row.hidden);
    shown += !repro.hidden;
  }
  byId("shown").textContent = `${shown} of ${matrix.tBodies.length} repros`;
  const first = matrix.querySelector("tr:not([hidden]) td[data-n]");
  if (first && chosen.parentElement.hidden) {
    byId("cell").hidden = true;
    choose(first);
  }
}

// One cell at a time takes the focus, so that Tab passes the table in one step.
function choose(cell) {
  chosen.removeAttribute("tabindex");
  chosen.classList.remove("chosen");
  chosen = cell;
  cell.tabIndex = 0;
}

function issueLinks(issues) {
  const addresses = issues.split(" ").filter((address) => /^https?:\/\//.test(address));
  const link = (href) => Object.assign(document.createElement("a"), { href, textContent: href });
  return addresses.flatMap((address) => [link(address), " "]);
}

function show(cell) {
  const row = cell.parentElement;
  const { repro, summary, issues, proof } = row.parentElement.dataset;
  const release = matrix.tHead.rows[0].cells[cell.cellIndex].textContent;
  const [text, diagnosis, command] = details[cell.dataset.n];
  byId("cell-title").textContent = `${repro} (${proof}) · ${row.cells[1].textContent} · ${release}`;
  byId("cell-summary").textContent = summary;
  byId("cell-issues").replaceChildren(...issueLinks(issues));
  byId("cell-page").href = `#bug=${encodeURIComponent(repro)}`;
  byId("cell-text").textContent = text;
  byId("cell-diagnosis").textContent = diagnosis;
  byId("cell-command").textContent = command || `${row.dataset.command} --iree ${release}`;
  byId("cell").hidden = false;
  choose(cell);
  cell.classList.add("chosen");
  cell.focus();
}

// The address names the bug, so that its page can be linked to.
function showBugOfAddress() {
  const repro = new URLSearchParams(location.hash.slice(1)).get("bug");
  const body = repro && byId(`repro-${repro}`);
  if (!body) return byId("bug").close();
  const [history, program] = pages[repro];
  byId("bug-title").textContent = `${repro} (${body.dataset.proof})`;
  byId("bug-summary").textContent = body.dataset.summary;
  byId("bug-issues").replaceChildren(...issueLinks(body.dataset.issues));
  byId("bug-history").textContent = history || "It has no record.";
  byId("bug-program").textContent = program || "Its file is not in this corpus.";
  byId("bug").showModal();
}

function neighbour(cell, key) {
  const line = ["ArrowLeft", "ArrowRight"].includes(key)
    ? [...cell.parentElement.cells]
    : [...matrix.rows].filter((row) => !row.hidden).map((row) => row.cells[cell.cellIndex]);
  const cells = line.filter((other) => other.dataset.n);
  return cells[cells.indexOf(cell) + (["ArrowLeft", "ArrowUp"].includes(key) ? -1 : 1)];
}

byId("filters").addEventListener("input", applyFilters);
byId("close").addEventListener("click", () => (byId("cell").hidden = true));
matrix.addEventListener("click", ({ target }) => target.dataset.n && show(target));
matrix.addEventListener("keydown", (event) => {
  if (event.key === "Escape") byId("cell").hidden = true;
  if (event.key === "Enter") show(chosen);
  if (event.key.startsWith("Arrow")) {
    event.preventDefault();
    show(neighbour(chosen, event.key) ?? chosen);
  }
});
addEventListener("hashchange", showBugOfAddress);
byId("bug").addEventListener("close", () => {
  if (location.hash.startsWith("#bug=")) window.history.replaceState(null, "", "#");
});
choose(chosen);
showBugOfAddress();
