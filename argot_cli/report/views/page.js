"use strict";

const PAGE = 12;
const byId = (id) => document.getElementById(id);

// Users' text enters the page only here, and only as text.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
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

function prepare(example) {
  let original = "";
  let disguised = "";
  example.edits = [];
  for (const [from, to, kind] of example.pieces) {
    if (kind !== undefined) example.edits.push({ start: original.length, from, to, kind });
    original += from;
    disguised += to ?? from;
  }
  example.original = original;
  example.searched = `${original}\n${disguised}\n${example.id}`.toLowerCase();
  return example;
}

function usesSpot(example, { from, to }) {
  if (to !== undefined) return example.edits.some((edit) => edit.from === from && edit.to === to);
  return example.edits.some((edit) => {
    const at = example.original.indexOf(from, Math.max(0, edit.start - from.length + 1));
    return at >= 0 && at < edit.start + edit.from.length;
  });
}

function card(example) {
  const text = element("p", "text");
  const kinds = new Map();
  text.lang = "zh";
  for (const [from, to, kind, colour] of example.pieces) {
    if (kind === undefined) {
      text.append(from);
      continue;
    }
    const edit = element("ruby", colour, element("mark", "", to), element("rt", "", from));
    edit.title = `${kind}: ${from} → ${to}`;
    text.append(edit);
    kinds.set(kind, element("span", `tag ${colour}`, kind));
  }
  const flip = element("b", "", example.verdicts);
  return element("li", "", text, element("p", "facts", flip, ...kinds.values(), element("span", "", example.facts)));
}

function browse(examples) {
  let spot = null;
  let matches = [];

  function showMore() {
    const shown = byId("list").children.length;
    byId("list").append(...matches.slice(shown, shown + Math.max(PAGE, Math.min(shown, 200))).map(card));
    byId("more").hidden = byId("list").children.length === matches.length;
  }

  function filter() {
    const [kind, label, replay, order] = ["kind", "class", "replay-state", "order"].map((id) => byId(id)?.value);
    const terms = byId("search").value.toLowerCase().split(/\s+/);
    matches = examples.filter(
      (example) =>
        terms.every((term) => example.searched.includes(term)) &&
        (!kind || example.edits.some((edit) => edit.kind === kind)) &&
        (!label || example.from === label) &&
        (!replay || example.replay === replay) &&
        (!spot || usesSpot(example, spot)),
    );
    if (order) matches.sort((one, other) => one[order] - other[order]);
    const [some, all] = [matches, examples].map((list) => list.length.toLocaleString("en"));
    byId("count").textContent = `${some} of ${all} examples`;
    byId("spot").hidden = !spot;
    if (spot) byId("spot").textContent = `${[spot.from, spot.to].filter(Boolean).join(" → ")} ×`;
    byId("list").replaceChildren();
    showMore();
  }

  function choose(chosen) {
    spot = chosen;
    filter();
  }

  byId("filters").addEventListener("input", filter);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", showMore);
  byId("spot").addEventListener("click", () => choose(null));
  for (const button of document.querySelectorAll(".spots button")) {
    button.addEventListener("click", () => {
      byId("filters").reset();
      choose(button.dataset);
      byId("examples").scrollIntoView();
    });
  }
  filter();
}

document.querySelectorAll(".plot").forEach(followPointer);
if (byId("examples")) browse(JSON.parse(byId("data").textContent).map(prepare));
