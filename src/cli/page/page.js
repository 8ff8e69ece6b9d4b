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

// A sound is { name, src, start? in seconds }. The document gets a "sounding" event at every change.
const player = (() => {
  const [audio, play, now, position, time] =
    ["audio", "#play", "#now", "#position", "#time"].map((selector) => document.querySelector(selector));
  const sounds = new WeakMap();
  let current = null;
  const sounding = () => (audio.paused || audio.error ? null : current);
  const resume = () => audio.play().catch(() => {}); // the error event tells the cause

  function mark() {
    play.classList.toggle("playing", sounding() !== null);
    for (const node of document.querySelectorAll(".hearable")) {
      node.classList.toggle("playing", sounds.get(node) === sounding());
    }
    document.dispatchEvent(new Event("sounding"));
  }
  audio.onplay = audio.onpause = mark;
  audio.onerror = () => {
    now.textContent = `${current.name} cannot be played: it has moved, or this browser does not read its format`;
    now.className = "failed";
    mark();
  };
  audio.ontimeupdate = () => {
    if (!Number.isFinite(audio.duration)) return;
    position.value = audio.currentTime / audio.duration;
    time.textContent = `${clock(audio.currentTime)} / ${clock(audio.duration)}`;
  };
  position.oninput = () => (audio.currentTime = position.value * audio.duration || 0);
  play.onclick = () => (audio.paused ? resume() : audio.pause());

  function hear(sound) {
    // A second click stops a track, but plays a short sound again.
    if (sound === sounding() && audio.duration > 5) return audio.pause();
    current = sound;
    audio.src = sound.src;
    audio.currentTime = sound.start ?? 0;
    now.textContent = sound.name;
    now.className = "";
    play.disabled = position.disabled = false;
    resume();
  }

  // Makes a click on `node` play `sound`; the node has the class "playing" while it sounds.
  function hearable(node, sound) {
    sounds.set(node, sound);
    node.classList.add("hearable");
    node.classList.toggle("playing", sound === sounding());
    node.addEventListener("click", () => hear(sound));
    return node;
  }
  return { hear, hearable, sounding };
})();
