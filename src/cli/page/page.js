"use strict";
const DATA = JSON.parse(document.getElementById("data").textContent);
const MAIN = document.querySelector("main");

// An attribute that is a function is a listener ("onclick"); a child that is a string is plain text.
function filled(node, attributes = {}, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Six hues far apart; each further six lie between them, at another lightness.
function colour(index) {
  const round = Math.floor(index / 6);
  const [lightness, chroma] = [[0.77, 0.14], [0.6, 0.15], [0.91, 0.07]][round % 3];
  return `oklch(${lightness} ${chroma} ${[225, 45, 150, 345, 98, 290][index % 6] + ((round * 25) % 60)})`;
}
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const length = (seconds) => (seconds < 10 ? `${seconds.toFixed(1)} s` : clock(seconds));
const tint = (paint) => `--colour: ${paint}`;
const number = (kind, text) => html("span", { class: `number ${kind}` }, String(text));
const bar = (...parts) => html("div", { class: "bar" }, ...parts);
const panel = (id, ...parts) => html("section", { id, class: "panel" }, ...parts);

// Text as it is typed on a keyboard with no accents. Unicode does not take these letters apart.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ß: "ss", æ: "ae", œ: "oe", ı: "i", "'": "", "’": "" };
const plain = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/./g, (letter) => PLAIN_LETTERS[letter] ?? letter);
const wordsOf = (text) => plain(text).split(/[\s_/.,()-]+/).filter(Boolean);

// The indices of the sounds whose names or folders hold every word of `query`; first those named just so.
function found(sounds, query) {
  const wanted = wordsOf(query);
  const fit = (sound) => {
    sound.words ??= wordsOf(sound.name);
    sound.searched ??= plain(`${sound.name} ${sound.folder ?? ""}`);
    if (!wanted.every((word) => sound.searched.includes(word))) return -1;
    const whole = wanted.filter((word) => sound.words.includes(word)).length;
    return whole + Number(whole === sound.words.length);
  };
  const fits = sounds.map(fit);
  return [...sounds.keys()].filter((index) => fits[index] >= 0).sort((a, b) => fits[b] - fits[a]);
}

// Goes to a row by keyboard. It plays, and gets a "reached" event.
function reach(row) {
  row.focus();
  player.hear(player.soundOf(row));
  row.dispatchEvent(new Event("reached"));
}

// Rows of sounds that the arrow keys move along. Once entered, they are one stop for Tab.
function soundList() {
  const node = html("div", {
    class: "list",
    onfocusin({ target }) {
      const current = target.closest(".row");
      for (const button of node.querySelectorAll("button")) button.tabIndex = button.closest(".row") === current ? 0 : -1;
    },
    onkeydown(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const rows = [...node.querySelectorAll(".hearable")];
      const at = rows.findIndex((row) => row.closest(".row").contains(event.target));
      if (at >= 0 && rows[at + step]) reach(rows[at + step]);
    },
  });
  return node;
}

// The down arrow reaches the first row of `list`; Enter also sends it a "taken" event. The / key comes here.
function searchBox(placeholder, list, oninput) {
  const box = html("input", {
    id: "search", type: "search", placeholder, "aria-label": placeholder, autocomplete: "off", spellcheck: "false", oninput,
    onkeydown(event) {
      const first = list.querySelector(".hearable");
      if (!first || event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
      event.preventDefault();
      reach(first);
      if (event.key === "Enter") first.dispatchEvent(new Event("taken"));
    },
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === box) return;
    event.preventDefault();
    box.focus();
    box.select();
  });
  return box;
}

// A sound is { name, src, start? in seconds }.
const player = (() => {
  const [audio, play, now, position, time] =
    ["audio", "#play", "#now", "#position", "#time"].map((selector) => document.querySelector(selector));
  const sounds = new WeakMap();
  let current = null;
  let following = null;
  const sounding = () => (audio.paused || audio.error ? null : current);
  const resume = () => audio.play().catch(() => {}); // the error event tells the cause

  function mark() {
    play.classList.toggle("playing", sounding() !== null);
    for (const node of document.querySelectorAll(".hearable")) {
      node.classList.toggle("playing", sounds.get(node) === sounding());
    }
  }
  audio.onplay = audio.onpause = mark;
  audio.onended = () => following && hear(following);
  audio.onerror = () => {
    now.textContent = `${current.name} cannot be played: it has moved, or this browser does not read its format`;
    now.className = "failed";
    mark();
  };
  audio.ontimeupdate = () => {
    if (!Number.isFinite(audio.duration)) return;
    position.value = audio.currentTime / audio.duration;
    time.textContent = audio.duration < 5 ? length(audio.duration) : `${clock(audio.currentTime)} / ${clock(audio.duration)}`;
  };
  position.oninput = () => (audio.currentTime = position.value * audio.duration || 0);
  play.onclick = () => (audio.paused ? resume() : audio.pause());

  // Whatever is heard next cancels `then`.
  function hear(sound, then = null) {
    current = sound;
    following = then;
    position.value = 0;
    audio.src = sound.src;
    audio.currentTime = sound.start ?? 0;
    now.textContent = sound.name;
    now.className = "";
    play.disabled = position.disabled = false;
    resume();
  }

  function stop() {
    following = null;
    audio.pause();
  }

  // Makes a click on `node` play `sound`; the node has the class "playing" while it sounds.
  function hearable(node, sound) {
    sounds.set(node, sound);
    node.classList.add("hearable");
    node.classList.toggle("playing", sound === sounding());
    // A second click stops a track, but plays a short sound again.
    node.addEventListener("click", () => (sound === sounding() && audio.duration > 5 ? stop() : hear(sound)));
    return node;
  }
  return { hear, stop, hearable, sounding, soundOf: (node) => sounds.get(node) };
})();
