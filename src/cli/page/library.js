// More would crowd a unit, or slow the list; the rest are a click or a search away.
const MOST_DOTS = 20;
const MOST_EXAMPLES = 8;
const MOST_ROWS = 500;

const EVERYTHING = { title: "All tracks", tracks: DATA.clusters.flatMap((cluster) => cluster.tracks) };
const trail = [{ ...EVERYTHING, child: DATA.map }];
let chosen = trail[0];

const words = ({ character }) => character.words.join(", ").replace(/^./, (first) => first.toUpperCase());
const tempo = (bpm) => (bpm ? `${bpm} BPM` : "");
const tint = (cluster) => `--colour: ${colour(cluster)}`;
const length = (seconds) => (seconds < 10 ? `${seconds.toFixed(1)} s` : clock(seconds));
const number = (kind, text) => html("span", { class: `number ${kind}` }, String(text));

const [trailBar, units, clusterList, trackList, tracksTitle] = [
  html("nav", { id: "trail" }), html("div", { id: "units" }), html("div", { class: "list" }), html("div", { class: "list" }),
  html("h2", { class: "name" }),
];
const search = html("input", { id: "search", type: "search", placeholder: "Find a track", oninput: () => choose(trail[0]) });
const panel = (id, bar, body) => html("section", { id, class: "panel" }, html("div", { class: "bar" }, bar), body);
MAIN.append(
  panel("map", [trailBar, html("span", { class: "faint" }, "Neighbours sound alike. Click a dot to hear a track.")], units),
  panel("clusters", html("h2", {}, "Clusters"), clusterList),
  panel("tracks", [tracksTitle, search], trackList),
);

// Lists the tracks of a unit or a cluster, and lights them on the map. Choosing it again lets go.
function choose(group) {
  chosen = group === chosen && group !== trail[0] ? trail.at(-1) : group;
  const query = search.value.toLowerCase();
  const matches = ({ name, folder }) => `${folder ?? ""} ${name}`.toLowerCase().includes(query);
  const listed = chosen.tracks.filter((track) => matches(DATA.tracks[track]));
  drawTracks(listed);
  // A chosen unit stands out by its border, and leaves its neighbours lit.
  const lit = new Set(trail.at(-1).child.units.includes(chosen) ? EVERYTHING.tracks : listed);
  for (const node of MAIN.querySelectorAll(".unit, .dot, #clusters .row")) {
    node.classList.toggle("chosen", node.group === chosen);
    if (!node.matches(".row")) node.classList.toggle("dimmed", !node.group.tracks.some((track) => lit.has(track)));
  }
}

function standFor(group, node) {
  node.group = group;
  node.addEventListener("click", (event) => event.target.closest(".hearable, .open, a") || choose(group));
  return node;
}

function openMap(depth, unit) {
  trail.splice(depth, Infinity, unit);
  trailBar.replaceChildren(...trail.map((step, at) => html("button", { onclick: () => openMap(at, step) }, step.title ?? words(step))));
  trailBar.lastChild.disabled = true;
  units.style.setProperty("--width", unit.child.width);
  units.replaceChildren(...unit.child.units.map(drawUnit));
  chosen = null;
  choose(unit);
}

function drawUnit(unit) {
  if (!unit.tracks.length) return Object.assign(html("div", { class: "unit empty" }), { group: unit });
  const votes = DATA.clusters.map(() => 0);
  for (const track of unit.tracks) votes[DATA.tracks[track].cluster] += 1;
  const dot = (index) => {
    const track = DATA.tracks[index];
    const node = html("button", { class: "dot", style: tint(track.cluster), title: track.name });
    return player.hearable(Object.assign(node, { group: { tracks: [index] } }), track);
  };
  const example = (index) => player.hearable(html("button", { class: "name" }, DATA.tracks[index].name), DATA.tracks[index]);
  const open = html("button", { class: "open", onclick: () => openMap(trail.length, unit) }, `Open ${unit.tracks.length} ›`);
  return standFor(unit, html("div", { class: "unit", style: tint(votes.indexOf(Math.max(...votes))) },
    html("button", { class: "words" }, words(unit)),
    html("div", { class: "dots" }, unit.tracks.slice(0, MOST_DOTS).map(dot)),
    html("div", { class: "examples" }, unit.tracks.slice(0, MOST_EXAMPLES).map(example)),
    html("div", { class: "foot" }, number("", tempo(unit.character.tempo_bpm)), unit.child ? open : number("", unit.tracks.length)),
  ));
}

function drawTracks(listed, most = MOST_ROWS) {
  const row = (track) => player.hearable(html("button", { class: "row", style: tint(track.cluster), title: track.folder ?? "" },
    html("span", { class: "swatch" }), html("span", { class: "name" }, track.name),
    number("tempo", tempo(track.bpm)), number("length", length(track.seconds)),
  ), track);
  tracksTitle.textContent = `${chosen.title ?? words(chosen)} · ${listed.length}`;
  trackList.replaceChildren(...listed.slice(0, most).map((track) => row(DATA.tracks[track])));
  const more = html("button", { class: "row faint", onclick: () => drawTracks(listed, 2 * most) }, "Show more");
  if (listed.length > most) trackList.append(more);
  if (most === MOST_ROWS) trackList.scrollTop = 0;
}

clusterList.append(...DATA.clusters.map((cluster, index) => standFor(cluster, html("div", { class: "row", style: tint(index) },
  number("index", index + 1), html("span", { class: "swatch" }), html("button", { class: "name" }, words(cluster)),
  number("", tempo(cluster.character.tempo_bpm)), number("index", cluster.tracks.length),
  html("a", { href: cluster.playlist, title: "This cluster's playlist" }, "M3U"),
))));
openMap(0, trail[0]);
