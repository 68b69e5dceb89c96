// The page's data, and shared element builders. User text is only ever inserted as text nodes.

async function decodeData(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

// For "cluster" and optionally "community", a map from group number to row. Singletons have no row.
const groups = {};
for (const [kind, columns] of Object.entries(await decodeData("group-data"))) {
  const names = Object.keys(columns);
  groups[kind] = new Map();
  columns.group.forEach((group, index) => {
    const row = { kind };
    for (const name of names) row[name] = columns[name][index];
    groups[kind].set(group, row);
  });
}

// There may be millions of nodes, so they are decoded on first use.
let nodesPromise;
const loadNodes = () => (nodesPromise ??= decodeData("node-data"));

const getGroup = (nodes, kind, node) => groups[kind]?.get(nodes[kind][node]);
const getCommunity = (row) => groups.community?.get(row.community);
const getClusters = (row) => [...groups.cluster.values()].filter((c) => c.community === row.group);
const getNeighbours = (row) => row.neighbours.map((other) => groups[row.kind].get(other));

function findNodes(values, predicate) {
  const matches = [];
  values.forEach((value, node) => predicate(value, node) && matches.push(node));
  return matches;
}

// Search ignores case and accents. The letters listed here have no Unicode decomposition.
const BASE_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ" };
const normaliseText = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036føłđıæœßς]/g, (c) => BASE_LETTERS[c] ?? "");

const formatNumber = (value) => value?.toLocaleString("en") ?? "";
const formatFraction = (value) => value?.toFixed(3) ?? "";
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatTerm = (enrichment) => `${enrichment.column}: ${enrichment.value}`;
const joinWithCommas = (items) => items.flatMap((item, index) => (index ? [", ", item] : [item]));

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity));
  return element;
}

const createSwatch = (row) => createElement("span", { className: "swatch", style: `background: ${row.colour}` });
const createGroupLink = (row, text = row && [createSwatch(row), "\u2060", row.name]) =>
  row ? createElement("a", { href: `#${row.kind}-${row.group}` }, text) : "";
