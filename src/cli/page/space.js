const { sounds, merges, groups, distances } = DATA;
const trained = merges.length + 1;
const distance = (a, b) => (a === b ? 0 : distances[Math.max(a, b)][Math.min(a, b)] / 100);
const shortened = (name, most) => (name.length > most ? `…${name.slice(1 - most)}` : name);
const longestName = sounds.reduce((most, sound) => Math.max(most, sound.name.length), 0);

// A placed sound stands after the nearest trained one, and takes its colour.
const order = groups.flat();
groups.forEach((group, index) => group.forEach((sound) => (sounds[sound].colour = colour(index))));
for (let sound = trained; sound < sounds.length; sound++) {
  const nearest = groups.flat().reduce((a, b) => (distance(sound, b) < distance(sound, a) ? b : a));
  Object.assign(sounds[sound], { placed: true, colour: sounds[nearest].colour });
  order.splice(order.indexOf(nearest) + 1, 0, sound);
}

function view() {
  const [WIDTH, HEIGHT, EYE] = [760, 700, 5];
  const reach = [0, 1, 2].map((axis) => Math.max(1e-3, ...sounds.map((sound) => Math.abs(sound.place[axis]))));
  const box = reach.map((half) => Math.max(half, 0.25 * reach[0]));
  const radius = Math.hypot(...box);
  const dotSize = Math.max(3, Math.min(10, 70 / Math.sqrt(sounds.length)));
  let [yaw, pitch, zoom] = [0.45, 0.35, 1.1];

  // The first axis runs across, the second up and the third away.
  function project(place) {
    const [x, y, z] = place.map((along) => along / radius);
    const [across, away] = [x * Math.cos(yaw) + z * Math.sin(yaw), z * Math.cos(yaw) - x * Math.sin(yaw)];
    const [up, depth] = [y * Math.cos(pitch) + away * Math.sin(pitch), away * Math.cos(pitch) - y * Math.sin(pitch)];
    const scale = EYE / (EYE + depth);
    return { x: WIDTH / 2 + 340 * zoom * scale * across, y: HEIGHT / 2 - 340 * zoom * scale * up, scale };
  }
  const line = (...ends) => ends.map(project).map(({ x, y }, end) => `${end ? "L" : "M"}${x} ${y}`).join("");
  const corner = (bits) => box.map((half, axis) => ((bits >> axis) & 1 ? half : -half));
  const edges = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [1, 2, 4].filter((bit) => !(bits & bit)).map((bit) => [corner(bits), corner(bits | bit)]));

  const [frame, stems, layer] = [svg("path"), svg("path", { class: "stems" }), svg("g")];
  const dots = sounds.map((sound) => {
    const text = svg("text", {}, shortened(sound.name, 24));
    const node = svg("g", { color: sound.colour, class: sound.placed ? "placed" : "" }, svg("circle", { r: dotSize }), text);
    return { sound, text, node: player.hearable(node, sound) };
  });

  function draw() {
    frame.setAttribute("d", edges.map((edge) => line(...edge)).join(""));
    const stem = ({ place: [x, y, z] }) => line([x, y, z], [x, -box[1], z]);
    stems.setAttribute("d", sounds.length <= 60 ? sounds.map(stem).join("") : "");
    dots.forEach((dot) => Object.assign(dot, project(dot.sound.place)));
    dots.sort((a, b) => b.scale - a.scale);
    // Nearer sounds are named first. A name that would cover a dot or a name waits for the pointer.
    const taken = dots.map(({ x, y }) => [x - dotSize, x + dotSize, y]);
    for (const { node, text, x, y, scale } of dots) {
      const [gap, width] = [dotSize + 5, 7.5 * text.textContent.length];
      const free = ([left, right, middle]) =>
        left > 0 && right < WIDTH && taken.every((other) => other[0] > right || other[1] < left || Math.abs(other[2] - middle) > 14);
      const [right, left] = [[x + gap, x + gap + width, y], [x - gap - width, x - gap, y]];
      const [above, below] = [-1, 1].map((side) => [x - width / 2, x + width / 2, y + side * (gap + 6)]);
      const room = sounds.length <= 300 && [right, left, above, below].find(free);
      const [start, end, middle] = room || (x > WIDTH / 2 ? left : right);
      if (room) taken.push(room);
      node.classList.toggle("hidden", !room);
      const [anchor, across] = start > x ? ["start", gap] : end < x ? ["end", -gap] : ["middle", 0];
      filled(text, { x: across, y: middle - y + 4, "text-anchor": anchor });
      node.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    }
    layer.replaceChildren(...dots.map((dot) => dot.node).reverse());
  }
  function turn(across, down) {
    yaw -= across / 150;
    pitch = Math.max(-1.5, Math.min(1.5, pitch + down / 150));
    draw();
  }

  // Turning begins only after a few pixels, so that a shaky click still plays its sound.
  let grip = null;
  addEventListener("pointerup", () => (grip = null));
  addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!grip || (!grip.turning && Math.hypot(x - grip.x, y - grip.y) < 4)) return;
    turn(x - grip.x, y - grip.y);
    grip = { x, y, turning: true };
  });
  const picture = svg("svg", {
    id: "view", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, tabindex: 0,
    onpointerdown: ({ clientX: x, clientY: y }) => (grip = { x, y }),
    onwheel(event) {
      event.preventDefault();
      zoom = Math.max(0.7, Math.min(8, zoom * Math.exp(-event.deltaY / 600)));
      draw();
    },
    onkeydown(event) {
      const step = { ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15] }[event.key];
      if (!step) return;
      event.preventDefault();
      turn(...step);
    },
  }, frame, stems, layer);
  draw();
  const rings = trained < sounds.length ? " Rings were placed after training." : "";
  return [picture, html("p", { class: "faint" }, `Drag to turn, scroll to zoom, click to hear.${rings}`)];
}

function tree() {
  const [WIDTH, ROW, NAME] = [500, 19, 28];
  const leavesAt = WIDTH - 16 - 7 * Math.min(longestName, NAME);
  const widest = merges.at(-1).diameter || 1;
  const ends = [];
  const leaves = groups.flat().map((index, row) => {
    const sound = sounds[index];
    ends[index] = { x: leavesAt, y: ROW * (row + 0.5), colour: sound.colour };
    const text = svg("text", { x: leavesAt + 8, y: ends[index].y + 4 }, shortened(sound.name, NAME));
    return player.hearable(text, sound);
  });
  const branches = merges.map(({ parts, diameter }, index) => {
    const [a, b] = parts.map((part) => ends[part]);
    const x = leavesAt - (leavesAt - 4) * (diameter / widest);
    ends[trained + index] = { x, y: (a.y + b.y) / 2, colour: a.colour === b.colour ? a.colour : "var(--faint)" };
    return svg("path", { d: `M${a.x} ${a.y}H${x}V${b.y}H${b.x}`, style: `stroke: ${ends[trained + index].colour}` });
  });
  return html("div", { id: "branches" }, svg("svg", { id: "tree", viewBox: `0 0 ${WIDTH} ${ROW * trained}` }, branches, leaves));
}

function matrix() {
  const [SIDE, NAME, count] = [460, 14, order.length];
  const margin = count <= 36 ? 10 + 6.6 * Math.min(longestName, NAME) : 0;
  const cell = (SIDE - margin) / count;
  const names = (margin ? order : []).flatMap((index, row) => {
    const along = margin + cell * (row + 0.5) + 4;
    const style = `font-size: ${Math.min(11, cell)}px`;
    return [{ x: margin - 6, y: along, "text-anchor": "end" }, { transform: `translate(${along} ${margin - 6}) rotate(-90)` }]
      .map((where) => player.hearable(svg("text", { ...where, style }, shortened(sounds[index].name, NAME)), sounds[index]));
  });

  const hint = "Brighter is more alike. Click a square to hear both sounds.";
  const reading = html("p", { id: "reading", class: "faint" }, hint);
  const pairAt = (event) => {
    const { x, y, width } = canvas.getBoundingClientRect();
    const at = (offset) => order[Math.max(0, Math.min(count - 1, Math.floor((offset / width) * count)))];
    return [at(event.clientY - y), at(event.clientX - x)];
  };
  let pair = [];
  document.querySelector("audio").addEventListener("ended", ({ target }) => {
    const [first, second] = pair.splice(0);
    if (second && first !== second && target.src === first.src) player.hear(second);
  });
  const canvas = html("canvas", {
    width: count, height: count, style: `width: ${100 * (1 - margin / SIDE)}%`,
    onpointermove(event) {
      const [a, b] = pairAt(event);
      reading.textContent = `${sounds[a].name} to ${sounds[b].name}: ${distance(a, b).toFixed(2)}`;
    },
    onpointerleave: () => (reading.textContent = hint),
    onclick(event) {
      pair = pairAt(event).map((index) => sounds[index]);
      player.hear(pair[0]);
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
  return [html("div", { id: "matrix" }, svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}` }, names), canvas), reading];
}

const panel = (title, content, attributes) => html("section", { class: "panel", ...attributes }, html("h2", {}, title), content);
MAIN.append(panel("Space", view(), { id: "space" }), panel("Tree", tree()), panel("Distances", matrix()));
