"use strict";

const PAGE = 12;
const LONG_TEXT = 400;
const CONTEXT = 40;
const byId = (id) => document.getElementById(id);
const { examples, messages } = JSON.parse(byId("data").textContent);

function say(name, counts = {}) {
  return messages[name].replace(/\{(\w+)\}/g, (_, key) => counts[key].toLocaleString("en"));
}

// Users' text enters the page only here, and only as text.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, label, action) {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", () => action(made));
  return made;
}

function followPointer(plot) {
  const dots = [...plot.querySelectorAll(".dot")];
  const point = (chosen) => {
    for (const dot of dots) dot.classList.toggle("chosen", dot === chosen);
    plot.parentElement.querySelector("output").textContent = chosen.dataset.text;
  };
  const nearest = (left) => {
    const away = (dot) => Math.abs(dot.offsetLeft - left);
    return dots.reduce((best, dot) => (away(dot) < away(best) ? dot : best));
  };
  const pointAtNearest = (event) => point(nearest(event.clientX - plot.getBoundingClientRect().left));
  plot.addEventListener("pointermove", pointAtNearest);
  plot.addEventListener("pointerdown", pointAtNearest);
  point(nearest(plot.querySelector(".budget")?.offsetLeft ?? plot.offsetWidth));
}

function cueOverflow(frame) {
  const cue = () => frame.parentElement.classList.toggle("overflowing", frame.scrollWidth > frame.clientWidth);
  new ResizeObserver(cue).observe(frame);
}

function prepare(example) {
  example.edits = example.pieces.filter((piece) => piece.length > 1).map(([from, to, kind]) => ({ from, to, kind }));
  const original = example.pieces.map(([from]) => from).join("");
  const disguised = example.pieces.map(([from, to]) => to ?? from).join("");
  example.text = example.exact ? JSON.parse(example.exact) : disguised;
  example.searched = `${original}\n${disguised}\n${example.id}`.toLowerCase();
  return example;
}

function usesSpot(example, { from, to, kind }) {
  if (to === undefined) return example.words.includes(from);
  return example.edits.some((edit) => edit.from === from && edit.to === to && edit.kind === kind);
}

function fold(text) {
  const characters = [...text];
  const count = characters.length - 2 * CONTEXT;
  if (count < CONTEXT) return [text];
  const gap = element("span", "gap", say("folded", { count }));
  return [characters.slice(0, CONTEXT).join(""), gap, characters.slice(-CONTEXT).join("")];
}

function markUp(example, folded) {
  return example.pieces.flatMap(([from, to, kind, colour]) => {
    if (kind === undefined) return folded ? fold(from) : from;
    // The style sheet draws the original, so that no selection picks it up.
    const original = element("rt");
    original.dataset.text = from;
    const edit = element("ruby", colour, element("mark", "", to), original);
    edit.title = `${kind}: ${from} → ${to}`;
    return edit;
  });
}

// A paragraph spells out invisible characters and folds long stretches. Copied whole, it gives the exact text.
const exactTexts = new WeakMap();

function copyExactly(event) {
  const selection = getSelection();
  const start = selection.rangeCount ? selection.getRangeAt(0).startContainer : document.body;
  const text = (start instanceof Element ? start : start.parentElement).closest("#list .text");
  const letters = (part) => part.replace(/\s/g, "");
  if (!text || letters(selection.toString()) !== letters(text.textContent)) return;
  event.clipboardData.setData("text/plain", exactTexts.get(text));
  event.preventDefault();
}

// navigator.clipboard is missing on plain HTTP, where many CI servers show their reports.
function copy(text, pressed) {
  getSelection().selectAllChildren(text);
  if (!document.execCommand("copy")) return;
  getSelection().removeAllRanges();
  pressed.textContent = say("copied");
  setTimeout(() => (pressed.textContent = say("copy")), 1500);
}

function card(example) {
  const text = element("p", "text");
  text.lang = "zh";
  text.replaceChildren(...markUp(example, example.text.length > LONG_TEXT));
  exactTexts.set(text, example.text);
  const actions = element("span", "actions", button("copy", say("copy"), (pressed) => copy(text, pressed)));
  const unfold = (pressed) => {
    text.replaceChildren(...markUp(example, false));
    pressed.nextSibling.focus({ preventScroll: true });
    pressed.remove();
  };
  if (text.querySelector(".gap")) actions.prepend(button("unfold", say("unfold"), unfold));
  const colours = new Map(example.pieces.filter((piece) => piece.length > 1).map((piece) => piece.slice(2)));
  const tags = [...colours].map(([kind, colour]) => element("span", `tag ${colour}`, kind));
  const verdicts = example.verdicts.map((line) => element("b", "", line));
  const facts = element("p", "facts", ...verdicts, ...tags, element("span", "", example.facts), actions);
  return element("li", "", text, facts);
}

function browse(examples) {
  const [form, list] = [byId("filters"), byId("list")];
  const spots = [...document.querySelectorAll(".spots button")];
  let matches = [];

  function showMore() {
    const before = list.children.length;
    list.append(...matches.slice(before, before + Math.max(PAGE, Math.min(before, 200))).map(card));
    const counts = { shown: list.children.length, matches: matches.length, all: examples.length };
    byId("more").hidden = counts.shown === counts.matches;
    byId("count").textContent = say(counts.matches === counts.all ? "showing" : "matching", counts);
  }

  // The filters live in the history entry, so Back, Forward and Reload bring back the list that goes with them.
  function show() {
    for (const field of form.querySelectorAll("[name]")) field.value = history.state[field.name] ?? "";
    filter();
  }

  function filter() {
    const { search = "", kind, label, replay, order, spot } = history.state;
    const terms = search.toLowerCase().split(/\s+/);
    const chosen = spots[spot]?.dataset;
    matches = examples.filter(
      (example) =>
        terms.every((term) => example.searched.includes(term)) &&
        (!kind || example.edits.some((edit) => edit.kind === kind)) &&
        (!label || example.from === label) &&
        (!replay || example.replay === replay) &&
        (!chosen || usesSpot(example, chosen)),
    );
    if (order) matches.sort((one, other) => one[order] - other[order]);
    byId("clear").hidden = !Object.values(history.state).some(Boolean);
    byId("spot").hidden = !chosen;
    byId("sampled").textContent = "";
    if (chosen) {
      byId("spot").textContent = `${[chosen.from, chosen.to].filter(Boolean).join(" → ")} ×`;
      const [flips, held] = [Number(chosen.flips), examples.filter((example) => usesSpot(example, chosen)).length];
      if (held < flips) byId("sampled").textContent = say("sampled", { flips, held });
    }
    list.replaceChildren();
    showMore();
  }

  const remember = () => history.replaceState(Object.fromEntries(new FormData(form)), "");

  function reset(state) {
    history.replaceState(state, "");
    show();
    byId("examples-title").focus({ preventScroll: true });
  }

  form.addEventListener("input", () => {
    remember();
    filter();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => {
    const first = list.children.length;
    showMore();
    list.children[first].querySelector("button").focus({ preventScroll: true });
  });
  byId("spot").addEventListener("click", () => reset({ ...history.state, spot: "" }));
  byId("clear").addEventListener("click", () => reset({}));
  spots.forEach((spot, place) =>
    spot.addEventListener("click", () => {
      history.pushState({}, "", "#examples");
      reset({ spot: String(place) });
      byId("examples").scrollIntoView();
    }),
  );
  // A link within the page makes an entry with no state, and keeps the filters.
  addEventListener("popstate", () => (history.state ? show() : remember()));
  document.addEventListener("copy", copyExactly);
  history.replaceState(history.state ?? {}, "");
  show();
}

document.querySelectorAll(".plot").forEach(followPointer);
document.querySelectorAll(".scroll").forEach(cueOverflow);
if (examples.length) browse(examples.map(prepare));
