// The URL fragment names the open view, as in #cluster-3 or #search?q=ann, so links and Back work.

const searchBox = document.getElementById("find-node");
const panel = document.getElementById("detail");
let latestRequest = 0;

function buildView(nodes, kind, number, query) {
  const row = groups[kind]?.get(number);
  if (row) return buildGroupView(nodes, row);
  if (kind === "node" && number in nodes.label) return buildNodeView(nodes, number);
  if (kind === "rest") return buildRemainderView(nodes, groups.community?.get(number));
  if (kind === "unclustered") return buildUnclusteredView(nodes);
  if (query) return buildSearchView(nodes, query);
}

async function showCurrentView({ moveFocus }) {
  const request = ++latestRequest;
  const [, kind, number, parameters] = location.hash.match(/^#([a-z]+)(?:-(\d+))?(\?.*)?$/) ?? [];
  const query = new URLSearchParams(parameters).get("q") ?? "";
  if (searchBox.value.trim() !== query) searchBox.value = query;
  const view = kind && buildView(await loadNodes(), kind, Number(number), query);
  if (request !== latestRequest) return;
  panel.replaceChildren(...(view?.contents.flat(Infinity) ?? []));
  panel.scrollTop = 0;
  updateMap(view?.selection, view?.community);
  if (!view) return;
  panel.parentElement.scrollIntoView({ block: "nearest" });
  if (moveFocus) panel.focus({ preventScroll: true });
}

// One search is one history entry, however many keys are typed.
searchBox.oninput = () => {
  const fragment = `#search?${new URLSearchParams({ q: searchBox.value.trim() })}`;
  history[location.hash.startsWith("#search") ? "replaceState" : "pushState"](null, "", fragment);
  showCurrentView({ moveFocus: false });
};
searchBox.addEventListener("keydown", ({ key }) => key === "Enter" && showCurrentView({ moveFocus: true }));
zoomOutButton?.addEventListener("click", () => (location.hash = "map"));
addEventListener("hashchange", () => showCurrentView({ moveFocus: true }));
// A link to the current fragment fires no hashchange, but the panel may be scrolled out of view.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && showCurrentView({ moveFocus: true }));
for (const kind in groups) document.getElementById(`${kind}-table`).append(...createGroupTable(kind));
showCurrentView({ moveFocus: true });
