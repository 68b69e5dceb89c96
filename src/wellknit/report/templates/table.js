// A paginated table of groups, with sorting and search.

const ROWS_PER_PAGE = 15;
const MAX_TERMS_PER_CELL = 3;
const collator = new Intl.Collator("en", { numeric: true });

const defineNumericColumn = (field, heading, format = formatNumber) => ({
  field,
  heading,
  isNumeric: true,
  getValue: (row) => row[field],
  render: (row) => format(row[field]),
});

function renderEnrichments(row) {
  const hiddenCount = row.enrichments.length - MAX_TERMS_PER_CELL;
  const terms = row.enrichments.slice(0, MAX_TERMS_PER_CELL).map(formatTerm).join("; ");
  return hiddenCount > 0 ? [terms, "; ", createGroupLink(row, `and ${formatNumber(hiddenCount)} more`)] : terms;
}

// A column is sorted, searched and exported by `getValue`, and displayed by `render` if it has one.
const COLUMNS = [
  { field: "name", heading: "Name", getValue: (row) => row.name, render: createGroupLink },
  {
    field: "community",
    heading: "Community",
    getValue: (row) => getCommunity(row)?.name ?? "",
    render: (row) => createGroupLink(getCommunity(row)),
  },
  defineNumericColumn("size", "Size"),
  defineNumericColumn("cut", "Minimum cut"),
  { field: "class", heading: "Connectivity", onlyKind: "cluster", getValue: (row) => row.class },
  defineNumericColumn("conductance", "Conductance", formatFraction),
  defineNumericColumn("stability", "Stability", formatFraction),
  defineNumericColumn("confidence", "Confidence", formatFraction),
  { field: "central", heading: "Central members", getValue: (row) => row.central },
  {
    field: "neighbours",
    heading: "Strongest neighbours",
    skipSearch: true,
    getValue: (row) => getNeighbours(row).map((other) => other.name).join(", "),
    render: (row) => joinWithCommas(getNeighbours(row).map((other) => createGroupLink(other))),
  },
  {
    field: "enrichments",
    heading: "Rich in",
    getValue: (row) => row.enrichments.map(formatTerm).join("; "),
    render: renderEnrichments,
  },
];

function createGroupTable(kind) {
  const allRows = [...groups[kind].values()];
  if (!allRows.length) return [createElement("p", {}, `No ${kind} has two nodes or more.`)];
  const columns = COLUMNS.filter(({ field, onlyKind = kind }) => field in allRows[0] && onlyKind === kind);
  const textColumns = columns.filter((column) => !column.isNumeric && !column.skipSearch);
  const createCell = (tag, column, content) => createElement(tag, { className: column.isNumeric ? "number" : "" }, content);
  let rows = allRows;
  let offset = 0;

  const search = createElement("input", { type: "search", placeholder: "Search", oninput: filterRows });
  search.ariaLabel = `Search the ${kind} table`;
  const position = createElement("span", { className: "position", role: "status" });
  const previous = createElement("button", { onclick: () => showPage(offset - ROWS_PER_PAGE) }, "Previous");
  const next = createElement("button", { onclick: () => showPage(offset + ROWS_PER_PAGE) }, "Next");
  const body = createElement("tbody", {});
  const headings = columns.map((column) => {
    const heading = createCell("th", column, createElement("button", {}, column.heading));
    heading.onclick = () => sortRows(column, heading);
    if (column.field === "size") heading.ariaSort = "descending";
    return heading;
  });

  function sortRows(column, heading) {
    const isDescending = heading.ariaSort ? heading.ariaSort === "ascending" : column.isNumeric;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = isDescending ? "descending" : "ascending";
    const compare = column.isNumeric ? (a, b) => (a ?? -1) - (b ?? -1) : collator.compare;
    allRows.sort((a, b) => (isDescending ? -1 : 1) * compare(column.getValue(a), column.getValue(b)));
    filterRows();
  }

  function filterRows() {
    const query = normaliseText(search.value.trim());
    rows = allRows.filter((row) => textColumns.some((c) => normaliseText(c.getValue(row)).includes(query)));
    showPage(0);
  }

  function showPage(start) {
    if (start !== 0 && !(start in rows)) return;
    offset = start;
    const page = rows.slice(offset, offset + ROWS_PER_PAGE);
    const createRow = (row) => createElement("tr", {}, columns.map((c) => createCell("td", c, (c.render ?? c.getValue)(row))));
    body.replaceChildren(...page.map(createRow));
    position.textContent = rows.length
      ? `${formatNumber(offset + 1)}–${formatNumber(offset + page.length)} of ${formatNumber(rows.length)}`
      : "Nothing matches. To find any node, use “Look up a node”.";
    // Unlike `disabled`, this keeps the keyboard focus on the button.
    previous.ariaDisabled = offset === 0;
    next.ariaDisabled = offset + ROWS_PER_PAGE >= rows.length;
  }

  showPage(0);
  const getRows = () => [columns.map((c) => c.heading), ...rows.map((row) => columns.map((c) => c.getValue(row)))];
  const table = createElement("table", {}, createElement("thead", {}, createElement("tr", {}, headings)), body);
  return [
    createElement("div", { className: "controls" }, search, createTableExport(`${kind} table`, getRows), position, previous, next),
    createElement("div", { className: "scroll" }, table),
  ];
}
