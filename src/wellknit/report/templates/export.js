// Copy and CSV for tables, and SVG and PNG for figures.

const PNG_SCALE = 3;
const MESSAGE_DURATION_MS = 2000;

// A leading apostrophe stops a spreadsheet from evaluating text as a formula. Signed numbers are exempt.
function formatField(value) {
  let text = String(value ?? "");
  if (/^\s*[=+@-]/.test(text) && !/^[+-][\d.]+$/.test(text)) text = `'${text}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const formatRows = (rows, delimiter) => rows.map((row) => `${row.map(formatField).join(delimiter)}\r\n`).join("");

function downloadFile(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  createElement("a", { href, download: name }).click();
}

// `actions` maps a button's text to a function, which may return a status message.
function createExportButtons(label, actions) {
  const status = createElement("span", { role: "status" });
  const buttons = Object.entries(actions).map(([text, action]) => {
    async function handleClick() {
      status.textContent = (await action().catch((error) => `${text} failed: ${error.message}`)) ?? "";
      setTimeout(() => (status.textContent = ""), MESSAGE_DURATION_MS);
    }
    return createElement("button", { ariaLabel: `${text}: ${label}`, onclick: handleClick }, text);
  });
  return createElement("span", { className: "export" }, buttons, status);
}

// `getRows` returns the header and the rows. Spreadsheets paste tabs, and need a BOM to read UTF-8.
const createTableExport = (name, getRows) =>
  createExportButtons(name, {
    Copy: async () => navigator.clipboard.writeText(formatRows(await getRows(), "\t")).then(() => "Copied"),
    CSV: async () => downloadFile(`${name}.csv`, `\ufeff${formatRows(await getRows(), ",")}`),
  });

function getNodeRows(nodes, selection) {
  const reasons = new Map(nodes.unclustered.node.map((node, row) => [node, nodes.unclustered.reason[row]]));
  const columns = [
    ["node_id", (node) => nodes.label[node]],
    ...Object.keys(groups).map((kind) => [`${kind}_id`, (node) => getGroup(nodes, kind, node)?.name]),
    ...(nodes.confidence ? [["confidence", (node) => nodes.confidence[node]]] : []),
    ["degree", (node) => nodes.degree[node]],
    ["unclustered_reason", (node) => nodes.reasons[reasons.get(node)]],
    ...nodes.metadata.map(([name, values]) => [name, (node) => values[node]]),
  ];
  return [columns.map(([name]) => name), ...selection.map((node) => columns.map(([, getValue]) => getValue(node)))];
}

function getEnrichmentRows(rows) {
  const fields = ["column", "value", "count", "known", "expected", "q_value"];
  const toRows = (row) => row.enrichments.map((each) => [row.kind, row.name, ...fields.map((field) => each[field])]);
  return [["kind", "name", ...fields], ...rows.flatMap(toRows)];
}

async function renderPng(source) {
  const image = createElement("img", { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const canvas = createElement("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// This runs before map.js modifies the map, so that each figure is exported as matplotlib drew it.
for (const figure of document.querySelectorAll("figure")) {
  const [svg, { name }] = [figure.querySelector("svg"), figure.dataset];
  const source = new XMLSerializer().serializeToString(svg);
  Object.assign(svg, { role: svg.querySelector("a") ? "group" : "img", ariaLabel: name });
  const actions = {
    SVG: async () => downloadFile(`${name}.svg`, source),
    PNG: async () => downloadFile(`${name}.png`, await renderPng(source)),
  };
  svg.after(createExportButtons(name, actions));
}

for (const table of document.querySelectorAll("table[data-name]")) {
  const getRows = () => [...table.rows].map((row) => [...row.cells].map((cell) => cell.dataset.value ?? cell.textContent));
  table.parentElement.after(createTableExport(table.dataset.name, getRows));
}

const nodeExport = createTableExport("nodes", async () => {
  const nodes = await loadNodes();
  return getNodeRows(nodes, [...nodes.label.keys()]);
});
document.getElementById("node-export").append(nodeExport);
const getAllGroups = () => Object.values(groups).flatMap((rows) => [...rows.values()]);
document.getElementById("enrichment-export")?.append(createTableExport("enrichment", () => getEnrichmentRows(getAllGroups())));
