// More would crowd a unit, or slow the list; the rest are a click or a search away.
const MOST_DOTS = 20;
const MOST_EXAMPLES = 8;
const MOST_ROWS = 500;

// A track is heard through its preview, if it has one.
for (const track of DATA.tracks) track.src = track.preview ?? track.file;

// A group is a unit of a map, a cluster, or the results of a search.
const EVERYTHING = { title: "All tracks", tracks: DATA.clusters.flatMap((cluster) => cluster.tracks), child: DATA.map };
// The units that lead to the map on show, the group whose tracks are listed, and the track last searched for.
let trail = [];
let chosen = null;
let foundTrack = null;

const titleOf = (group) => group.title ?? group.character.words.join(", ").replace(/^./, (first) => first.toUpperCase());
const tempo = (bpm) => (bpm ? `${bpm} BPM` : "");

const trailBar = html("nav", { id: "trail" });
const units = html("div", { id: "units" });
const tracksTitle = html("h2");
const trackList = soundList();
const search = searchBox("Find a track", trackList, () => {
  const query = search.value.trim();
  show(query ? { title: "Found", tracks: found(DATA.tracks, query), searched: true } : trail.at(-1));
});

// Lists a group's tracks, and lights them on the map.
function show(group) {
  chosen = group;
  if (!group.searched) search.value = "";
  drawTracks(MOST_ROWS);
  // A chosen unit stands out by its border, and leaves its neighbours lit.
  const lit = new Set(trail.at(-1).child.units.includes(group) ? EVERYTHING.tracks : group.tracks);
  for (const node of MAIN.querySelectorAll(".unit:not(.empty), .dot, #clusters .row")) {
    node.classList.toggle("chosen", node.group === group);
    if (!node.matches(".row")) node.classList.toggle("dimmed", !node.group.tracks.some((track) => lit.has(track)));
  }
}

// A click on `node` shows its group, and a second lets go.
function standFor(group, node) {
  node.group = group;
  node.addEventListener("click", ({ target }) => {
    if (!target.closest(".hearable, .open, a")) show(group === chosen ? trail.at(-1) : group);
  });
  return node;
}

// A route is the indices of the units that lead to a map. The browser's history holds them, so Back works.
const routeOf = (steps) => steps.slice(1).map((unit, depth) => steps[depth].child.units.indexOf(unit));

function goTo(steps) {
  if (steps.at(-1) !== trail.at(-1)) history.pushState(routeOf(steps), "");
  drawMap(steps);
}

function followHistory() {
  const steps = [EVERYTHING];
  for (const index of history.state ?? []) {
    // The page may have been written anew since.
    const unit = steps.at(-1).child.units[index];
    if (unit?.child) steps.push(unit);
  }
  drawMap(steps);
}

// Opens the deepest map that holds a track, and lists it among its neighbours.
function goToTrack(track) {
  const holder = (unit) => unit.child.units.find(({ tracks }) => tracks.includes(track));
  const steps = [EVERYTHING];
  while (holder(steps.at(-1)).child) steps.push(holder(steps.at(-1)));
  foundTrack = track;
  goTo(steps);
  show(holder(steps.at(-1)));
  units.querySelector(".dot.found").scrollIntoView({ block: "nearest" });
  trackList.querySelector(".chosen").focus();
}

// The first `most` of some tracks, always with the one that was searched for.
function firstOf(tracks, most) {
  return tracks.indexOf(foundTrack) < most ? tracks.slice(0, most) : [...tracks.slice(0, most - 1), foundTrack];
}

function drawMap(steps) {
  trail = steps;
  const stepBack = (step, depth) => html("button", { onclick: () => goTo(steps.slice(0, depth + 1)) }, titleOf(step));
  trailBar.replaceChildren(...steps.map(stepBack));
  trailBar.lastChild.disabled = true;
  units.style.setProperty("--width", steps.at(-1).child.width);
  units.replaceChildren(...steps.at(-1).child.units.map(drawUnit));
  show(steps.at(-1));
}

function drawUnit(unit) {
  if (!unit.tracks.length) return html("div", { class: "unit empty" });
  const votes = DATA.clusters.map(() => 0);
  for (const track of unit.tracks) votes[DATA.tracks[track].cluster] += 1;
  const button = (index, kind, attributes, ...text) => {
    const node = html("button", { class: kind, title: DATA.tracks[index].name, ...attributes }, ...text);
    node.classList.toggle("found", index === foundTrack);
    node.group = { tracks: [index] };
    return player.hearable(node, DATA.tracks[index]);
  };
  const dot = (index) => button(index, "dot", { style: tint(colour(DATA.tracks[index].cluster)) });
  const example = (index) => button(index, "name", { tabindex: -1 }, DATA.tracks[index].name);
  // Only the first few names may fit.
  const examples = firstOf(unit.tracks, MOST_EXAMPLES).sort((a, b) => (b === foundTrack) - (a === foundTrack));
  const open = html("button", { class: "open", onclick: () => goTo([...trail, unit]) }, `Open ${unit.tracks.length} ›`);
  return standFor(unit, html("div", { class: "unit", style: tint(colour(votes.indexOf(Math.max(...votes)))) },
    html("button", { class: "words" }, titleOf(unit)),
    html("div", { class: "dots" }, firstOf(unit.tracks, MOST_DOTS).map(dot)),
    html("div", { class: "examples" }, examples.map(example)),
    html("div", { class: "foot" }, number("", tempo(unit.character.tempo_bpm)), unit.child ? open : number("", unit.tracks.length)),
  ));
}

function drawTracks(most) {
  const { tracks, searched } = chosen;
  const row = (index) => {
    const track = DATA.tracks[index];
    const node = player.hearable(html("button", { class: "row", style: tint(colour(track.cluster)) },
      html("span", { class: "swatch" }),
      html("span", { class: "name" }, html("span", { class: "title" }, track.name), html("span", { class: "folder" }, track.folder)),
      number("tempo", tempo(track.bpm)), number("length", length(track.seconds)),
    ), track);
    node.classList.toggle("chosen", index === foundTrack);
    return searched ? filled(node, { onclick: () => goToTrack(index), ontaken: () => goToTrack(index) }) : node;
  };
  tracksTitle.textContent = `${titleOf(chosen)} · ${tracks.length}`;
  trackList.replaceChildren(...firstOf(tracks, most).map(row));
  if (tracks.length > most) trackList.append(html("button", { class: "row faint", onclick: () => drawTracks(2 * most) }, "Show more"));
  if (!tracks.length) trackList.append(html("p", { class: "faint" }, "No name or folder holds all these words."));
  if (most === MOST_ROWS) trackList.scrollTop = 0;
}

// Where a track is now, as players want it: a path if one line of UTF-8 can hold it, and else a URL.
function whereIs(track) {
  const url = new URL(track.file, location.href);
  try {
    const path = decodeURIComponent(url.pathname).replace(/^\/(\w:)/, "$1");
    return url.protocol === "file:" && !url.host && !/[\p{Cc}\u2028\u2029]/u.test(path) ? path : url.href;
  } catch {
    return url.href;
  }
}

// The page writes the playlist itself, so it is always this page's, with the paths as they are after a move.
function playlistLink(cluster, index) {
  const entry = (track) => `#EXTINF:${Math.ceil(track.seconds)},${track.name.replace(/[\p{Cc}\u2028\u2029]/gu, " ")}\n${whereIs(track)}\n`;
  function onclick() {
    const lines = [`#EXTM3U\n#PLAYLIST:${titleOf(cluster)}\n`, ...cluster.tracks.map((track) => entry(DATA.tracks[track]))];
    link.href = URL.createObjectURL(new Blob(lines, { type: "audio/x-mpegurl" }));
  }
  const download = `${DATA.name}-${String(index + 1).padStart(2, "0")}.m3u8`;
  const link = html("a", { href: "#", download, title: "Download this cluster as a playlist", onclick }, "Playlist");
  return link;
}

const clusterRow = (cluster, index) => standFor(cluster, html("div", { class: "row", style: tint(colour(index)) },
  number("index", index + 1), html("span", { class: "swatch" }), html("button", { class: "name" }, titleOf(cluster)),
  number("", tempo(cluster.character.tempo_bpm)), number("index", cluster.tracks.length), playlistLink(cluster, index),
));
MAIN.append(
  panel("map", bar(trailBar, html("span", { class: "hint" }, "Neighbours sound alike. Click a dot to hear a track.")), units),
  panel("clusters", bar(html("h2", {}, "Clusters")), html("div", { class: "list" }, DATA.clusters.map(clusterRow))),
  panel("tracks", search, bar(tracksTitle), trackList),
);
addEventListener("popstate", followHistory);
followHistory();
