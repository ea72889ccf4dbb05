// What the lists of pages and of links share: search, a screenful at a time, printing and CSV.

const ROWS = 50;
const PLAIN_LETTERS = { ı: "i", ß: "ss", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ς: "σ" };
// Accents, the optional vowels of Hebrew and Arabic, and what is invisible.
const UNTYPED = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\p{Cf}]/gu;
let isPrinting = false;

function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(UNTYPED, "")
    .replace(/[ıßøłđæœς]/g, (letter) => PLAIN_LETTERS[letter]);
}

const wordsOf = (search) => folded(search).split(/\s+/).filter(Boolean);

// The words that an item's texts do not hold.
function wordsLeft(words, item, textsOf) {
  if (!words.length) return words;
  const text = (item.searchText ??= folded([...new Set(textsOf(item))].join("\n")));
  return words.filter((word) => !text.includes(word));
}

function searched(items, search, textsOf) {
  const words = wordsOf(search);
  return items.filter((item) => !wordsLeft(words, item, textsOf).length);
}

// The first row on screen. An address from another night may point past the end.
function firstRow(rowKey, length) {
  const row = Math.min(Number.parseInt(view[rowKey]) || 0, length - 1);
  return Math.max(0, row - (row % ROWS));
}

// Draws the controls of the list in the section `id`, and gives the items that are on screen.
function screenful(id, items, { search, filter, row, within }, noun) {
  const part = (selector) => byId(id).querySelector(selector);
  const first = isPrinting ? 0 : firstRow(row, items.length);
  const shown = isPrinting ? items : items.slice(first, first + ROWS);
  const option = chooseOption(part("select"), view[filter]);
  if (part("input").value !== view[search]) part("input").value = view[search];

  const range =
    shown.length < items.length ? `${figure(first + 1)}–${figure(first + shown.length)} of ` : "";
  const total = Number(option.dataset.total);
  const isNarrowed = view[search] || view[within];
  const sample = !isNarrowed && total > items.length ? `, a sample of ${figure(total)}` : "";
  part("[role=status]").textContent =
    items.length || sample ? range + counted(items.length, noun) + sample : `No ${noun} matches.`;
  const group = option.closest("optgroup:not(:first-child)")?.label;
  part(".caption").textContent =
    (group ? `${group} › ` : "") + option.text + (view[search] && `, matching “${view[search]}”`);
  for (const button of byId(id).querySelectorAll("[data-turn]")) {
    const to = first + ROWS * button.dataset.turn;
    button.hidden = items.length <= ROWS;
    button.ariaDisabled = to < 0 || to >= items.length;
    button.dataset.go = new URLSearchParams({ at: id, [row]: to });
  }
  return shown;
}

// The menu lacks causes and empty filters, and an address may be from another night's report.
function chooseOption(select, value) {
  if (![...select.options].some((option) => option.value === value)) {
    const [label, total] = filters.includes(value) ? filterFacts[value] : [];
    const text = label ? `${label} (${figure(total)})` : "Another filter (none in this report)";
    select.add(element("option", { value, "data-total": total ?? 0 }, text));
  }
  select.value = value;
  return select.selectedOptions[0];
}

function saveCsv(name, rows) {
  const cell = (value) => {
    // A spreadsheet would run a cell that begins like a formula.
    const text = String(value ?? "").replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
    return `"${text.replaceAll('"', '""')}"`;
  };
  const lines = rows.map((row) => `${row.map(cell).join(",")}\r\n`);
  // Without the byte order mark, Excel does not take the file for UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: name }).click();
}
