// The views of the detail panel. Each returns its `contents`, and the arguments of `updateMap`.

const INITIAL_ITEM_COUNT = 100;
const MAX_ITEMS_PER_CLICK = 2000;

const createParagraph = (...children) => createElement("p", {}, children);
const createHeading = (...children) => createElement("h2", {}, children);
const createSubheading = (...children) => createElement("h3", {}, children);

// A list that renders more of `items` on each click of its button.
function createList(items, renderItem, className = "") {
  const list = createElement("ul", { className });
  const button = createElement("button", { onclick: () => appendItems(MAX_ITEMS_PER_CLICK).focus() });
  function appendItems(count) {
    const start = list.childElementCount;
    list.append(...items.slice(start, start + count).map((item) => createElement("li", { tabIndex: -1 }, renderItem(item))));
    const remainingCount = items.length - list.childElementCount;
    button.hidden = !remainingCount;
    button.textContent = `Show ${formatNumber(Math.min(remainingCount, MAX_ITEMS_PER_CLICK))} more`;
    return list.children[start];
  }
  appendItems(INITIAL_ITEM_COUNT);
  return [list, button];
}

function createNodeSection(heading, name, nodes, selection) {
  if (!selection.length) return [];
  selection.sort((a, b) => nodes.degree[b] - nodes.degree[a]);
  return [
    createSubheading(`${heading} (${formatNumber(selection.length)}), most connected first`),
    createTableExport(name, () => getNodeRows(nodes, selection)),
    createList(selection, (node) => createElement("a", { href: `#node-${node}` }, nodes.label[node]), "inline"),
  ];
}

function createGroupSection(heading, rows) {
  const renderGroup = (row) => [createGroupLink(row), ` (${formatCount(row.size, "node")}): ${row.central}`];
  return rows.length ? [createSubheading(`${heading} (${formatNumber(rows.length)})`), createList(rows, renderGroup)] : [];
}

function createEnrichmentSection(row) {
  if (!row.enrichments?.length) return [];
  const renderEnrichment = (each) =>
    `${formatTerm(each)}, in ${formatNumber(each.count)} of ${formatNumber(each.known)} nodes ` +
    `(${formatNumber(each.expected)} by chance, q ${each.q_value ? `= ${each.q_value.toPrecision(1)}` : "≈ 0"})`;
  return [
    createSubheading("Rich in"),
    createTableExport(`${row.kind} ${row.name} enrichment`, () => getEnrichmentRows([row])),
    createList(row.enrichments, renderEnrichment),
  ];
}

function buildGroupView(nodes, row) {
  const isCluster = row.kind === "cluster";
  const community = isCluster ? getCommunity(row) : row;
  const selection = findCircle(row, community);
  const contents = [
    createHeading(createSwatch(row), `${isCluster ? "Cluster" : "Community"} ${row.name}`),
    createParagraph(
      `${formatCount(row.size, "node")}, with a minimum cut of ${formatNumber(row.cut)}`,
      isCluster ? `: ${row.class}. ` : ". ",
      row.stability == null ? "" : `Stability ${formatFraction(row.stability)}. `,
      row.confidence == null ? "" : `Mean confidence ${formatFraction(row.confidence)}. `,
      isCluster && community ? ["In community ", createGroupLink(community), "."] : "",
    ),
    selection === row ? [] : createParagraph("The map has no room for it. It is in the outlined grey circle."),
    createParagraph("Central members: ", row.central),
    row.neighbours.length ? createParagraph("Strongest neighbours: ", joinWithCommas(getNeighbours(row).map((other) => createGroupLink(other)))) : [],
    createEnrichmentSection(row),
    isCluster ? [] : createGroupSection("Clusters", getClusters(row)),
    createNodeSection("Members", `${row.kind} ${row.name}`, nodes, findNodes(nodes[row.kind], (group) => group === row.group)),
  ];
  return { contents, selection, community };
}

// The contents of the grey circle inside `community` or, if that is undefined, of the top-level one.
function buildRemainderView(nodes, community) {
  const kind = community ? "cluster" : topKind;
  const rows = community ? getClusters(community) : [...groups[kind].values()];
  const isInside = (node) => !community || nodes.community[node] === community.group;
  const singletons = findNodes(nodes[kind], (group, node) => !groups[kind].has(group) && isInside(node));
  const contents = [
    createHeading("The rest", community ? [" of community ", createGroupLink(community)] : ""),
    createGroupSection("Groups that the map has no room for", rows.filter((row) => !circles.has(row))),
    createNodeSection(`Nodes in no ${kind}`, `nodes in no ${kind}`, nodes, singletons),
  ];
  return { contents, selection: findCircle(undefined, community), community };
}

function buildUnclusteredView(nodes) {
  const { node, reason } = nodes.unclustered;
  const createSection = (text, code) =>
    createNodeSection(`Because ${text}`, "nodes in no cluster", nodes, node.filter((_, row) => reason[row] === code));
  return { contents: [createHeading(`${formatCount(node.length, "node")} in no cluster`), nodes.reasons.map(createSection)] };
}

function explainUnclustered(nodes, node) {
  const { unclustered } = nodes;
  const row = unclustered.node.indexOf(node);
  const nearest = groups.cluster.get(unclustered.nearest_cluster[row]);
  const [edgeCount, requiredCount] = [unclustered.edges_to_it[row], unclustered.edges_needed[row]];
  const sizeBefore = unclustered.size_before?.[row];
  return createParagraph(
    `It is in no cluster, because ${nodes.reasons[unclustered.reason[row]]}. `,
    nearest
      ? [
          `It has ${formatCount(edgeCount, "edge")} to cluster `,
          createGroupLink(nearest),
          `. Each member there needs ${requiredCount} or more, so that removing a few edges cannot split the cluster. `,
          edgeCount < requiredCount ? "" : "That is the minimum to belong, but the method did not group it with them. ",
        ]
      : "",
    sizeBefore > 1 ? `The method put it in a group of ${formatNumber(sizeBefore)} nodes, but it was removed when that group was checked for how well it holds together.` : "",
  );
}

function buildNodeView(nodes, node) {
  const [cluster, community] = ["cluster", "community"].map((kind) => getGroup(nodes, kind, node));
  const confidence = nodes.confidence?.[node];
  const metadata = nodes.metadata.filter(([, values]) => values[node] !== "");
  const describeMembership = (row) => [`It is in ${row.kind} `, createGroupLink(row), `, of ${formatNumber(row.size)} nodes`];
  const contents = [
    createHeading(nodes.label[node]),
    createParagraph(`This node has ${formatCount(nodes.degree[node], "neighbour")}.`),
    community ? createParagraph(describeMembership(community), confidence == null ? "." : `, with confidence ${formatFraction(confidence)}.`) : [],
    cluster ? createParagraph(describeMembership(cluster), ".") : explainUnclustered(nodes, node),
    metadata.length ? createList(metadata, ([name, values]) => `${name}: ${values[node]}`) : [],
  ];
  return { contents, selection: findCircle(cluster, community), community };
}

function buildSearchView(nodes, text) {
  const query = normaliseText(text);
  nodes.searchKey ??= nodes.label.map(normaliseText);
  const matches = findNodes(nodes.searchKey, (key) => key.includes(query));
  if (!matches.length) return { contents: [createParagraph("No node has that in its name.")] };
  const exact =
    matches.length === 1
      ? matches[0]
      : (matches.find((node) => nodes.label[node] === text) ?? matches.find((node) => nodes.searchKey[node] === query));
  const view = exact === undefined ? { contents: [createHeading("Search")] } : buildNodeView(nodes, exact);
  view.contents.push(createNodeSection("Matches", "matches", nodes, matches.length > 1 ? matches : []));
  return view;
}
