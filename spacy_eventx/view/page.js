"use strict";

const PAGE = 100;
const NODE = { width: 132, height: 42, across: 50, down: 12, letters: 19 };
const $ = (id) => document.getElementById(id);

// Strings become text nodes here, so no text is ever parsed as markup.
function make(tag, attributes, ...children) {
  const isSvg = ["svg", "g", "rect", "text", "path", "marker", "title"].includes(tag);
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null) node.append(child);
  return node;
}

const faint = (text, tag = "span") => make(tag, { class: "faint" }, text);
const shortened = (text, length) => ([...text].length > length ? [...text].slice(0, length - 1).join("") + "…" : text);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const documents = JSON.parse($("data").textContent);
for (const doc of documents) {
  // Offsets count code points, and JavaScript's strings count UTF-16 units.
  const points = /[\ud800-\udfff]/.test(doc.text) && Array.from(doc.text);
  doc.length = (points || doc.text).length;
  doc.slice = (start, end) => (points ? points.slice(start, end).join("") : doc.text.slice(start, end));
  doc.events = doc.events.map(([start, end, from, to, type, score, factuality, date, first, roles]) => (
    { doc, start, end, from, to, type, score, factuality, date, first, roles, trigger: doc.slice(start, end) }
  ));
}
const events = documents.flatMap((doc) => doc.events);
const state = { doc: documents[0], event: null, rows: [], shown: new Set(), pages: { table: 0, timeline: 0 } };

const isMention = (event) => state.event?.doc === event.doc && state.event.first === event.first;
const participant = (event) => (event.roles.length ? event.doc.slice(event.roles[0][1], event.roles[0][2]) : event.type.replace(/^Other$/, ""));

function choosing(event) {
  return {
    role: "button",
    tabindex: 0,
    click: (action) => { action.stopPropagation(); choose(event); },
    keydown: (action) => { if (["Enter", " "].includes(action.key)) { action.preventDefault(); choose(event); } },
  };
}

function chip(event, text = event.trigger) {
  const mark = event === state.event ? "selected" : isMention(event) ? "mention" : "";
  return make("mark", { class: `event ${event.factuality ?? ""} ${mark}`, title: event.type, ...choosing(event) }, text);
}

function paged(name, items, draw) {
  const last = Math.max(Math.ceil(items.length / PAGE) - 1, 0);
  const page = Math.min(state.pages[name], last);
  const turn = (label, sign, to) => make("button", {
    "aria-label": label,
    disabled: to < 0 || to > last,
    click: () => { state.pages[name] = to; draw(); $(name).scrollTop = 0; },
  }, sign);
  fill($(`${name}-pages`), [turn("Previous page", "‹", page - 1), `${page + 1} of ${last + 1}`, turn("Next page", "›", page + 1)]);
  $(`${name}-pages`).hidden = !last;
  return items.slice(page * PAGE, (page + 1) * PAGE);
}

function drawText() {
  const { doc } = state;
  const roles = state.event?.roles ?? [];
  const triggerAt = new Map();
  for (const event of doc.events.filter((own) => state.shown.has(own))) {
    if (!triggerAt.has(event.start) || event === state.event) triggerAt.set(event.start, event);
  }
  const spans = [...triggerAt.values()].map(({ start, end }) => [start, end]).concat(roles.map((role) => role.slice(1)));
  const cuts = [...new Set([0, doc.length, ...spans.flat()])].sort((a, b) => a - b);
  let trigger = null;
  fill($("text"), cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    trigger = triggerAt.get(start) ?? (trigger?.end > start ? trigger : null);
    const piece = trigger ? chip(trigger, doc.slice(start, end)) : doc.slice(start, end);
    const inside = roles.filter(([, from, to]) => from <= start && end <= to);
    const ending = inside.filter(([, , to]) => to === end).map(([role]) => role).join(", ");
    return inside.length ? make("span", { class: "argument", "data-role": ending || null }, piece) : piece;
  }));
  $("document").selectedIndex = documents.indexOf(doc);
}

function drawEvidence() {
  const { event, doc } = state;
  if (!event) return fill($("evidence"), [faint("Choose an event in the text, the table, the timeline or the graph.", "p")]);
  const linked = (own, other) => {
    const scores = new Map();
    for (const link of doc.causes.filter((ends) => isMention(doc.events[ends[own]]))) {
      const first = doc.events[link[other]].first;
      scores.set(first, Math.max(link[2], scores.get(first) ?? 0));
    }
    return [...scores].map(([first, score]) => make("span", {}, chip(doc.events[first]), faint(` ${score.toFixed(2)}`)));
  };
  const facts = [
    ["type", event.type],
    ["date", event.date],
    ...event.roles.map(([role, start, end]) => [role, doc.slice(start, end)]),
    ["caused by", linked(1, 0)],
    ["causes", linked(0, 1)],
    ["also as", doc.events.filter((other) => other !== event && isMention(other)).map((other) => chip(other))],
    ["score", event.score.toFixed(2)],
  ];
  fill($("evidence"), [
    make("h3", {}, event.trigger, factualityTag(event)),
    make("blockquote", { dir: "auto" }, doc.slice(event.from, event.start), make("b", {}, event.trigger), doc.slice(event.end, event.to)),
    make("dl", {}, facts.filter(([, value]) => value?.length).map(([name, value]) => [make("dt", {}, name), make("dd", {}, value)])),
  ]);
}

function factualityTag({ factuality }) {
  return factuality && make("span", { class: `tag ${factuality}` }, factuality);
}

function firstDay(date) {
  const [, year, unit, number] = date.match(/^(\d{4})-([WQ])(\d+)$/) ?? [];
  if (unit === "Q") return Date.UTC(year, 3 * number - 3);
  if (unit === "W") return Date.UTC(year, 0, 7 * number - 3 - ((new Date(Date.UTC(year, 0, 4)).getUTCDay() + 6) % 7));
  return Date.parse(date) || 0;
}

function timelineSteps() {
  if ($("scope").value === "document") {
    return state.doc.steps.map((step) => step.map((at) => state.doc.events[at]).filter((event) => state.shown.has(event))).filter((step) => step.length);
  }
  state.dated ??= state.rows.filter((event) => event.date && event.factuality !== "negated")
    .map((event) => [firstDay(event.date), event]).sort((a, b) => a[0] - b[0]).map(([, event]) => [event]);
  return state.dated;
}

function drawTimeline(follow) {
  const steps = timelineSteps();
  const at = follow ? steps.findIndex((step) => step.includes(state.event)) : -1;
  if (at >= 0) state.pages.timeline = Math.floor(at / PAGE);
  const items = paged("timeline", steps, () => drawTimeline()).map((step) => {
    const date = step.find((event) => event.date)?.date;
    return make("li", { class: date && "dated" }, date && make("time", {}, date), step.map((event) => chip(event)), faint(shortened(participant(step[0]), 40)));
  });
  fill($("timeline"), items.length ? items : [faint("No event here has a date or an order.", "p")]);
}

// One node for all the mentions of an event.
function causeGraph() {
  const nodes = new Map();
  for (const event of state.doc.events.filter((own) => state.shown.has(own))) {
    if (!nodes.has(event.first)) nodes.set(event.first, { event, causes: new Map(), effects: [] });
  }
  for (const [source, target, score] of state.doc.causes) {
    const [cause, effect] = [source, target].map((at) => nodes.get(state.doc.events[at].first));
    if (!cause || !effect || cause === effect || score < Number($("score").value)) continue;
    effect.causes.set(cause, Math.max(score, effect.causes.get(cause) ?? 0));
    cause.effects.push(effect);
  }
  return [...nodes.values()].filter((node) => node.causes.size || node.effects.length);
}

// Each connected part has rows of its own, and an effect stands to the right of its causes.
function layOut(nodes) {
  const columnOf = (node) => {
    if (node.column === undefined) {
      node.column = 0; // ends the search, should the links make a cycle
      node.column = Math.max(0, ...[...node.causes.keys()].map((cause) => columnOf(cause) + 1));
    }
    return node.column;
  };
  let top = 0;
  for (const root of nodes) {
    if (root.y !== undefined) continue;
    const part = new Set([root]);
    for (const node of part) for (const other of [...node.causes.keys(), ...node.effects]) part.add(other);
    const taken = new Set();
    let rows = 0;
    for (const node of [...part].sort((a, b) => columnOf(a) - columnOf(b) || a.event.start - b.event.start)) {
      let row = 0;
      // A link that skips a column must not pass behind another node.
      const isBlocked = () => taken.has(`${node.column} ${row}`) || [...node.causes.keys()].some((cause) => (
        cause.row === row && Array.from({ length: node.column - cause.column - 1 }).some((_, step) => taken.has(`${cause.column + 1 + step} ${row}`))
      ));
      while (isBlocked()) row += 1;
      taken.add(`${node.column} ${row}`);
      Object.assign(node, { row, x: node.column * (NODE.width + NODE.across), y: top + row * (NODE.height + NODE.down) });
      rows = Math.max(rows, row + 1);
    }
    top += rows * (NODE.height + NODE.down) + NODE.down;
  }
  return { width: Math.max(...nodes.map((node) => node.x)) + NODE.width, height: top - 2 * NODE.down };
}

function drawGraph() {
  const nodes = causeGraph();
  if (!nodes.length) return fill($("graph"), [faint("No causes were found among these events.", "p")]);
  const size = layOut(nodes);
  const edges = nodes.flatMap((effect) => [...effect.causes].map(([cause, score]) => {
    const [x1, y1, x2, y2] = [cause.x + NODE.width, cause.y + NODE.height / 2, effect.x - 7, effect.y + NODE.height / 2];
    const bend = Math.min(x2, x1 + NODE.across - 7);
    return make("path", {
      class: `edge ${isMention(cause.event) || isMention(effect.event) ? "selected" : ""}`,
      d: `M${x1} ${y1}C${(x1 + bend) / 2} ${y1} ${(x1 + bend) / 2} ${y2} ${bend} ${y2}H${x2}`,
      "stroke-width": 0.5 + 1.5 * score,
    }, make("title", {}, score.toFixed(2)));
  }));
  const boxes = nodes.map(({ event, x, y }) => make(
    "g",
    { class: `node ${event.factuality ?? ""} ${isMention(event) ? "selected" : ""}`, transform: `translate(${x} ${y})`, ...choosing(event) },
    make("rect", { width: NODE.width, height: NODE.height, rx: 8 }),
    make("text", { x: NODE.width / 2, y: 18 }, shortened(event.trigger, NODE.letters - 3)),
    make("text", { x: NODE.width / 2, y: 33 }, shortened(participant(event), NODE.letters)),
  ));
  const arrow = make("marker", { id: "arrow", markerWidth: 8, markerHeight: 8, refX: 1, refY: 4, orient: "auto", markerUnits: "userSpaceOnUse" }, make("path", { d: "M0 0L8 4L0 8z" }));
  fill($("graph"), [make("svg", size, arrow, edges, boxes)]);
}

function drawTable() {
  const columns = {
    Trigger: chip,
    Type: (event) => event.type,
    Factuality: factualityTag,
    Date: (event) => event.date,
    Arguments: (event) => event.roles.map(([role, start, end]) => [faint(role), make("span", {}, shortened(event.doc.slice(start, end), 90))]),
    Score: (event) => event.score.toFixed(2),
    ...(documents.length > 1 && { Document: (event) => faint(shortened(event.doc.id, 40)) }),
  };
  const rows = paged("table", state.rows, drawTable).map((event) => make(
    "tr", { class: event === state.event && "selected", click: () => choose(event) },
    Object.values(columns).map((cell) => make("td", {}, cell(event))),
  ));
  const head = make("thead", {}, make("tr", {}, Object.keys(columns).map((name) => make("th", {}, name))));
  fill($("table"), [make("table", {}, head, make("tbody", {}, rows))]);
}

// Scrolls each panel, but never the page, to the chosen event.
function reveal(panel) {
  const chosen = panel.querySelector(".event.selected, .node.selected");
  if (!chosen) return;
  const [box, frame] = [chosen.getBoundingClientRect(), panel.getBoundingClientRect()];
  if (box.top < frame.top + 32 || box.bottom > frame.bottom) panel.scrollTop += box.top - frame.top - frame.height / 3;
  if (box.left < frame.left || box.right > frame.right) panel.scrollLeft += box.left - frame.left - frame.width / 3;
}

function choose(event, doc = event?.doc ?? state.doc) {
  const focused = document.activeElement.closest?.(".scroll");
  Object.assign(state, { event, doc });
  state.pages.table = Math.floor(Math.max(state.rows.indexOf(event), 0) / PAGE);
  drawText();
  drawEvidence();
  drawTimeline(true);
  drawGraph();
  drawTable();
  ["text", "timeline", "graph", "table"].map($).forEach(reveal);
  focused?.querySelector(".event.selected, .node.selected")?.focus({ preventScroll: true });
}

// The shown event of a document that has most causes and effects.
function mainEvent(doc) {
  const links = new Map();
  for (const at of doc.causes.flatMap((link) => link.slice(0, 2))) links.set(doc.events[at], (links.get(doc.events[at]) ?? 0) + 1);
  const weight = (event) => 2 * (links.get(event) ?? 0) + event.roles.length + 2 * Boolean(event.date);
  return doc.events.filter((event) => state.shown.has(event)).reduce((best, event) => (!best || weight(event) > weight(best) ? event : best), null);
}

function filter() {
  const [type, factuality, words] = [$("type").value, $("factuality").value, $("search").value.trim().toLowerCase()];
  const score = Number($("score").value);
  const says = (event) => [event.trigger, ...event.roles.map(([, start, end]) => event.doc.slice(start, end))].join("\n").toLowerCase().includes(words);
  state.rows = events.filter((event) => (
    (!type || event.type === type) && (!factuality || event.factuality === factuality) && event.score >= score && (!words || says(event))
  ));
  Object.assign(state, { shown: new Set(state.rows), dated: null });
  $("score-value").textContent = score.toFixed(2);
  const part = state.rows.length < events.length ? `${state.rows.length.toLocaleString("en")} of ` : "";
  $("count").textContent = `${part}${counted(events.length, "event")} in ${counted(documents.length, "document")}`;
  choose(state.shown.has(state.event) ? state.event : mainEvent(state.doc) ?? state.rows[0] ?? null);
}

function offer(field) {
  const counts = new Map();
  for (const event of events) if (event[field]) counts.set(event[field], (counts.get(event[field]) ?? 0) + 1);
  for (const [value, count] of [...counts].sort()) $(field).append(new Option(`${value} (${count})`, value));
}

if (documents.length) {
  ["type", "factuality"].forEach(offer);
  for (const doc of documents) $("document").append(new Option([shortened(doc.id, 60), doc.date].filter(Boolean).join(" · ")));
  $("document").hidden = $("scope").hidden = documents.length < 2;
  $("document").addEventListener("change", () => {
    const doc = documents[$("document").selectedIndex];
    choose(mainEvent(doc), doc);
  });
  $("scope").addEventListener("change", () => choose(state.event));
  $("filters").addEventListener("input", filter);
  filter();
} else {
  $("count").textContent = "No documents";
}
