const { sounds, merges, groups, distances } = DATA;
const trained = merges.length + 1;
const distance = (a, b) => (a === b ? 0 : distances[Math.max(a, b)][Math.min(a, b)] / 100);

// A placed sound stands after the nearest trained one, and takes its colour.
const order = groups.flat();
groups.forEach((group, index) => group.forEach((sound) => (sounds[sound].colour = colour(index))));
for (let sound = trained; sound < sounds.length; sound++) {
  const closest = groups.flat().reduce((a, b) => (distance(sound, b) < distance(sound, a) ? b : a));
  Object.assign(sounds[sound], { placed: true, colour: sounds[closest].colour });
  order.splice(order.indexOf(closest) + 1, 0, sound);
}

// The sound that was last chosen, and the others from its nearest on. Each part of the page follows the choice.
let chosen = null;
let nearest = [];
const followers = [];

function choose(index) {
  chosen = index;
  nearest = order.filter((other) => other !== index).sort((a, b) => distance(index, a) - distance(index, b));
  for (const follow of followers) follow();
}

// Makes a click on `node` play a sound and choose it.
const choosable = (node, index) =>
  filled(player.hearable(node, sounds[index]), { onclick: () => choose(index), onreached: () => choose(index) });

// Names cut to about `most` letters. Those that would read alike keep the part in which they differ.
function shortNames(most) {
  const names = sounds.map((sound) => [...sound.name]);
  const cut = (name, head, from, to) =>
    `${name.slice(0, head).join("")}…${name.slice(from, to).join("")}${to < name.length ? "…" : ""}`;
  const alike = (labels) => [...Map.groupBy(labels.keys(), (index) => labels[index]).values()].filter((group) => group.length > 1);
  const head = Math.floor(most / 3);
  const labels = names.map((name) => (name.length > most ? cut(name, head, head + 1 - most, name.length) : name.join("")));
  for (const group of alike(labels)) {
    const differsAt = names[group[0]].findIndex((letter, at) => group.some((index) => names[index][at] !== letter));
    const from = Math.max(head, differsAt - 4);
    for (const index of group) labels[index] = cut(names[index], head, from, from + most - head - 2);
  }
  for (const index of alike(labels).flat()) labels[index] = sounds[index].name;
  return labels;
}

const swatch = (sound) => html("span", { class: sound.placed ? "swatch placed" : "swatch", style: tint(sound.colour) });
const named = (sound) => [swatch(sound), html("span", { class: "name" }, sound.name)];

function soundsPanel() {
  const list = soundList();
  const title = html("h2");
  const row = (sound) => html("button", { class: "row" }, named(sound), html("span", { class: "folder" }, sound.folder ?? ""));
  const rows = sounds.map((sound, index) => choosable(row(sound), index));
  const byName = [...sounds.keys()].sort((a, b) => sounds[a].name.localeCompare(sounds[b].name, undefined, { numeric: true }));
  function filter() {
    const query = search.value.trim();
    const listed = query ? found(sounds, query) : byName;
    title.textContent = `${query ? "Found" : "Sounds"} · ${listed.length}`;
    list.classList.toggle("searched", Boolean(query));
    list.replaceChildren(...listed.map((index) => rows[index]));
    listed.forEach((index, at) => (rows[index].tabIndex = at ? -1 : 0));
    if (!listed.length) list.append(html("p", { class: "faint" }, "No name or folder holds all these words."));
  }
  const search = searchBox("Find a sound", list, filter);
  filter();
  followers.push(() => {
    rows.forEach((row, index) => row.classList.toggle("chosen", index === chosen));
    rows[chosen].scrollIntoView({ block: "nearest" });
  });
  return panel("sounds", search, bar(title), list);
}

// A neighbour is heard without changing the choice, so that all can be tried against one sound.
function nearestPanel() {
  const MOST_ROWS = 40;
  const heading = html("div", { id: "chosen" });
  const list = filled(soundList(), {}, [html("p", { class: "faint" }, "Find or click a sound to see which lie nearest to it.")]);
  function moveTo(index) {
    player.hear(sounds[index]);
    choose(index);
    heading.firstChild.focus();
  }
  const row = (index) => html("div", { class: "row" },
    player.hearable(html("button", {}, named(sounds[index]), number("", distance(chosen, index).toFixed(2))), sounds[index]),
    html("button", { class: "choose", title: `Show the nearest to ${sounds[index].name}`, onclick: () => moveTo(index) }, "›"),
  );
  followers.push(() => {
    heading.replaceChildren(player.hearable(html("button", { class: "row" }, named(sounds[chosen])), sounds[chosen]));
    list.replaceChildren(...nearest.slice(0, MOST_ROWS).map(row));
    list.scrollTop = 0;
  });
  return panel("nearest", bar(html("h2", {}, "Nearest to"), html("span", { class: "hint" }, "Distance in nodes")), heading, list);
}

function view() {
  const EYE = 5;
  // The near, lower corner needs the most room.
  const MIDDLE = 0.46;
  // So many of the chosen sound's nearest are tied to it and named.
  const TIES = 5;
  // More sounds than this would be hidden by their stems.
  const FEW = 60;
  const reach = [0, 1, 2].map((axis) => Math.max(1e-3, ...sounds.map((sound) => Math.abs(sound.place[axis]))));
  const box = reach.map((half) => Math.max(half, 0.25 * reach[0]));
  const radius = Math.hypot(...box);
  const dotSize = Math.max(3, Math.min(9, 60 / Math.sqrt(sounds.length)));
  const camera = { yaw: 0.45, pitch: 0.35, zoom: 1, x: 0, y: 0, width: 0, height: 0 };

  // The first axis runs across, the second up and the third away.
  function project(place) {
    const { yaw, pitch, zoom, width, height } = camera;
    const [x, y, z] = place.map((along) => along / radius);
    const [across, away] = [x * Math.cos(yaw) + z * Math.sin(yaw), z * Math.cos(yaw) - x * Math.sin(yaw)];
    const [up, depth] = [y * Math.cos(pitch) + away * Math.sin(pitch), away * Math.cos(pitch) - y * Math.sin(pitch)];
    const scale = EYE / (EYE + depth);
    const size = zoom * scale * Math.min(0.54 * width, 0.6 * height);
    return { x: width / 2 + camera.x + size * across, y: MIDDLE * height + camera.y - size * up, scale };
  }
  const line = (...ends) => ends.map(project).map(({ x, y }, end) => `${end ? "L" : "M"}${x} ${y}`).join("");
  const corner = (bits) => box.map((half, axis) => ((bits >> axis) & 1 ? half : -half));
  const edges = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => [corner(bits), corner(bits | bit)]));

  const [frame, stems, ties, layer] = [svg("path"), svg("path", { class: "stems" }), svg("path", { class: "ties" }), svg("g")];
  const dots = shortNames(28).map((label, index) => {
    const { colour, placed, name } = sounds[index];
    const text = svg("text", {}, label);
    const node = svg("g", { color: colour, class: placed ? "placed" : "" }, svg("title", {}, name), svg("circle", { r: dotSize }), text);
    return { index, text, node: choosable(node, index) };
  });

  function draw() {
    const tied = nearest.slice(0, TIES);
    const inFocus = chosen === null ? [] : [chosen, ...tied];
    frame.setAttribute("d", edges.map((edge) => line(...edge)).join(""));
    const stem = ({ place: [x, y, z] }) => line([x, y, z], [x, -box[1], z]);
    stems.setAttribute("d", sounds.length <= FEW ? sounds.map(stem).join("") : "");
    ties.setAttribute("d", tied.map((other) => line(sounds[chosen].place, sounds[other].place)).join(""));
    for (const dot of dots) {
      Object.assign(dot, project(sounds[dot.index].place));
      dot.rank = inFocus.includes(dot.index) ? inFocus.indexOf(dot.index) : Infinity;
      dot.node.setAttribute("transform", `translate(${dot.x} ${dot.y}) scale(${Math.max(0.95, dot.scale)})`);
      dot.node.classList.toggle("chosen", dot.index === chosen);
      dot.node.classList.toggle("far", chosen !== null && dot.rank === Infinity);
    }
    dots.sort((a, b) => a.rank - b.rank || b.scale - a.scale);
    placeNames();
    layer.replaceChildren(...dots.map((dot) => dot.node).reverse());
  }

  // In the order of `dots`. A name that would cover a dot or a name waits for the pointer; those of the
  // chosen sound and its nearest may cover other dots.
  function placeNames() {
    const spanOf = ({ x, y }) => [x - dotSize, x + dotSize, y];
    const taken = dots.filter(({ rank }) => rank < Infinity).map(spanOf);
    const others = dots.map(spanOf);
    for (const { node, text, x, y, rank } of dots) {
      const gap = dotSize + 5;
      const width = (rank ? 7.2 : 9) * text.textContent.length;
      const clear = (spans, [left, right, middle]) =>
        spans.every((other) => other[0] > right || other[1] < left || Math.abs(other[2] - middle) > 14);
      const free = (span) => span[0] > 0 && span[1] < camera.width && clear(taken, span) && (rank < Infinity || clear(others, span));
      const beside = (rows) => [[x + gap, x + gap + width, y + 15 * rows], [x - gap - width, x - gap, y + 15 * rows]];
      const [right, left] = beside(0);
      const over = [-1, 1].map((side) => [x - width / 2, x + width / 2, y + side * (gap + 6)]);
      const spans = [right, left, ...over, ...(rank < Infinity ? [-1, 1].flatMap(beside) : [])];
      const room = (rank < Infinity || sounds.length <= 300) && spans.find(free);
      const [start, end, middle] = room || (x > camera.width / 2 ? left : right);
      const shown = Boolean(room) || rank === 0;
      if (shown) taken.push([start, end, middle]);
      node.classList.toggle("unnamed", !shown);
      const [anchor, across] = start > x ? ["start", gap] : end < x ? ["end", -gap] : ["middle", 0];
      filled(text, { x: across, y: middle - y + 4, "text-anchor": anchor });
    }
  }

  function turn(across, down) {
    camera.yaw -= across / 150;
    camera.pitch = Math.max(-1.5, Math.min(1.5, camera.pitch + down / 150));
    draw();
  }

  // What is under the pointer stays there on the way in. The way out ends at the whole space.
  function zoomAt({ clientX, clientY }, factor) {
    const { x, y, width, height } = picture.getBoundingClientRect();
    const zoom = Math.max(0.7, Math.min(12, camera.zoom * factor));
    const growth = zoom / camera.zoom;
    const pointer = { x: clientX - x - width / 2, y: clientY - y - MIDDLE * height };
    for (const axis of ["x", "y"]) camera[axis] = zoom > 1 ? pointer[axis] + (camera[axis] - pointer[axis]) * growth : 0;
    camera.zoom = zoom;
    draw();
  }

  followers.push(() => {
    const { x, y } = project(sounds[chosen].place);
    if (x < 0 || x > camera.width || y < 0 || y > camera.height) {
      camera.x += camera.width / 2 - x;
      camera.y += camera.height / 2 - y;
    }
    draw();
  });

  // Turning begins only after a few pixels, so that a shaky click still plays its sound.
  let grip = null;
  addEventListener("pointerup", () => (grip = null));
  addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!grip || (!grip.turning && Math.hypot(x - grip.x, y - grip.y) < 4)) return;
    turn(x - grip.x, y - grip.y);
    grip = { x, y, turning: true };
  });
  const picture = svg("svg", {
    id: "view", tabindex: 0, "aria-label": "The space. Arrow keys turn it.",
    onpointerdown: ({ clientX: x, clientY: y }) => (grip = { x, y }),
    onwheel(event) {
      event.preventDefault();
      zoomAt(event, Math.exp(-event.deltaY / 600));
    },
    onkeydown(event) {
      const step = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15] }[event.key];
      if (!step) return;
      event.preventDefault();
      turn(...step);
    },
  }, frame, stems, ties, layer);
  new ResizeObserver(([{ contentRect: { width, height } }]) => {
    if (!width) return;
    Object.assign(camera, { width, height });
    draw();
  }).observe(picture);
  const rings = trained < sounds.length ? " Rings were placed after training." : "";
  return [picture, html("p", { class: "hint" }, `Drag to turn, scroll to zoom, click to hear.${rings}`)];
}

function tree() {
  const [WIDTH, ROW] = [660, 19];
  const labels = shortNames(48);
  const leavesAt = Math.max(200, WIDTH - 16 - 7 * Math.max(...labels.map((label) => label.length)));
  const texts = [];
  const widest = merges.at(-1).diameter || 1;
  const ends = [];
  const leaves = groups.flat().map((index, row) => {
    const sound = sounds[index];
    ends[index] = { x: leavesAt, y: ROW * (row + 0.5), colour: sound.colour };
    texts[index] = svg("text", { x: leavesAt + 8, y: ends[index].y + 4 }, labels[index]);
    return choosable(texts[index], index);
  });
  const branches = merges.map(({ parts, diameter }, index) => {
    const [a, b] = parts.map((part) => ends[part]);
    const x = leavesAt - (leavesAt - 4) * (diameter / widest);
    ends[trained + index] = { x, y: (a.y + b.y) / 2, colour: a.colour === b.colour ? a.colour : "var(--faint)" };
    return svg("path", { d: `M${a.x} ${a.y}H${x}V${b.y}H${b.x}`, style: `stroke: ${ends[trained + index].colour}` });
  });
  const scroller = html("div", { id: "branches" }, svg("svg", { id: "tree", viewBox: `0 0 ${WIDTH} ${ROW * trained}` }, branches, leaves));
  const showChosen = () => texts[chosen]?.scrollIntoView({ block: "nearest" });
  followers.push(() => texts.forEach((text, index) => text.classList.toggle("chosen", index === chosen)), showChosen);
  // Its tab has just been opened.
  new ResizeObserver(() => texts[chosen]?.scrollIntoView({ block: "center" })).observe(scroller);
  return [scroller, html("p", { class: "hint" }, "Sounds that join further to the right are more alike.")];
}

function matrix() {
  const SIDE = 520;
  const count = order.length;
  const labels = count <= 36 ? shortNames(20) : [];
  const margin = labels.length ? Math.min(SIDE / 2, 10 + 6.4 * Math.max(...labels.map((label) => label.length))) : 0;
  const cell = (SIDE - margin) / count;
  const names = (margin ? order : []).flatMap((index, row) => {
    const along = margin + cell * (row + 0.5) + 4;
    const style = `font-size: ${Math.min(11, cell)}px`;
    return [{ x: margin - 6, y: along, "text-anchor": "end" }, { transform: `translate(${along} ${margin - 6}) rotate(-90)` }]
      .map((where) => choosable(svg("text", { ...where, style }, labels[index]), index));
  });
  const chosenRow = svg("rect", { x: margin, width: SIDE - margin, height: 0 });
  followers.push(() => filled(chosenRow, { y: margin + cell * order.indexOf(chosen), height: cell }));

  const hint = "Brighter is more alike. Click a square to hear both sounds, and again to stop.";
  const reading = html("p", { id: "reading", class: "hint" }, hint);
  const pairAt = (event) => {
    const { x, y, width } = canvas.getBoundingClientRect();
    const at = (offset) => order[Math.max(0, Math.min(count - 1, Math.floor((offset / width) * count)))];
    return [at(event.clientY - y), at(event.clientX - x)];
  };
  let pair = [];
  const canvas = html("canvas", {
    width: count, height: count, style: `width: ${100 * (1 - margin / SIDE)}%`,
    onpointermove(event) {
      const [a, b] = pairAt(event);
      reading.textContent = `${sounds[a].name} to ${sounds[b].name}: ${distance(a, b).toFixed(2)}`;
    },
    onpointerleave: () => (reading.textContent = hint),
    onclick(event) {
      const [a, b] = pairAt(event);
      const again = a === pair[0] && b === pair[1] && pair.some((index) => sounds[index] === player.sounding());
      pair = [a, b];
      if (again) return player.stop();
      choose(a);
      player.hear(sounds[a], a === b ? null : sounds[b]);
    },
  });
  const farthest = distances.reduce((most, row) => Math.max(most, ...row), 1) / 100;
  const [NEAR, FAR] = [[255, 196, 110], [22, 25, 40]];
  const image = new ImageData(count, count);
  order.forEach((a, row) => order.forEach((b, column) => {
    const [likeness, pixel] = [(1 - distance(a, b) / farthest) ** 1.5, 4 * (row * count + column)];
    FAR.forEach((far, channel) => (image.data[pixel + channel] = far + (NEAR[channel] - far) * likeness));
    image.data[pixel + 3] = 255;
  }));
  canvas.getContext("2d").putImageData(image, 0, 0);
  const square = html("div", { id: "matrix" }, canvas, svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` }, names, chosenRow));
  return [html("div", { id: "squares" }, square), reading];
}

function picturesPanel(pictures) {
  const panes = Object.values(pictures).map((parts) => html("div", { role: "tabpanel" }, parts));
  const tabs = Object.keys(pictures).map((title, at) => html("button", { role: "tab", onclick: () => open(at) }, title));
  function open(opened) {
    panes.forEach((pane, at) => (pane.hidden = at !== opened));
    tabs.forEach((tab, at) => tab.setAttribute("aria-selected", at === opened));
  }
  open(0);
  return panel("pictures", bar(html("div", { role: "tablist" }, tabs)), panes);
}

MAIN.append(soundsPanel(), picturesPanel({ Space: view(), Tree: tree(), Distances: matrix() }), nearestPanel());
