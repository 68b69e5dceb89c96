// The map is a matplotlib figure in which each circle is a link. Opening a community zooms in on it.

const map = document.querySelector("#map-figure > svg"); // null if there are no groups
const zoomOutButton = document.getElementById("zoom-out");
const fullViewBox = map?.getAttribute("viewBox");
const topKind = groups.community ? "community" : "cluster";

// The circles, keyed by group row. A grey circle's key is its link: #rest, or #rest-N in community N.
const circles = new Map();
for (const link of map?.querySelectorAll("a") ?? []) {
  const [kind, number] = link.href.baseVal.slice(1).split("-");
  const row = groups[kind]?.get(Number(number));
  const title = row ? `${kind} ${row.name}, ${formatCount(row.size, "node")}: ${row.central}` : "the rest";
  link.removeAttribute("target");
  link.setAttribute("tabindex", -1); // the keyboard reaches every group through the tables
  link.append(createSvgElement("title", {}, title));
  link.classList.toggle("inner", Boolean(number) && kind !== topKind);
  circles.set(row ?? link.href.baseVal, link);
}

function createSvgElement(tag, attributes, text) {
  const element = document.createElementNS(map.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

// Return the key of the smallest circle that contains `row`, a group that may be undefined.
function findCircle(row, community) {
  if (circles.has(row)) return row;
  return circles.has(community) ? `#rest-${community.group}` : "#rest";
}

// Outline the circle with key `selection`, and zoom in on `community` if it is drawn.
function updateMap(selection, community) {
  if (!map) return;
  const opened = circles.get(community);
  for (const label of map.querySelectorAll(".cluster-name")) label.remove();
  for (const [key, link] of circles) link.classList.toggle("selected", key === selection);
  map.classList.toggle("opened", Boolean(opened));
  zoomOutButton.hidden = !opened;
  if (!opened) return map.setAttribute("viewBox", fullViewBox);

  const { x, y, width } = opened.getBBox();
  const [, , fullWidth, fullHeight] = fullViewBox.split(" ");
  const viewHeight = 1.1 * width;
  const viewWidth = (viewHeight * fullWidth) / fullHeight;
  map.setAttribute("viewBox", [x + (width - viewWidth) / 2, y + (width - viewHeight) / 2, viewWidth, viewHeight].join(" "));
  for (const [cluster, link] of circles) {
    if (getCommunity(cluster) !== community) continue;
    const box = link.getBBox();
    const fontSize = Math.min(width / 35, (1.5 * box.width) / Math.max(cluster.name.length, 2));
    if (fontSize < width / 70) continue;
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    map.append(createSvgElement("text", { ...centre, class: "cluster-name", "font-size": fontSize }, cluster.name));
  }
}
