// The demo page. The service draws the pictures; whatever a user wrote enters the page only as text.
import { EXAMPLES } from "./examples.js";

const $ = (id) => document.getElementById(id);
const hiddenTypes = new Set();
let records = [];
let latest = 0; // Answers can arrive out of order, and only the last request's is shown.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function call(path, body) {
  const options = body === undefined ? {} : { method: "POST", body };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The service did not answer. Is it still running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(problem.detail.replace(/\?(from|encoding|text_column|id_column)=/g, "the File options"));
}

/** A handler that shows its failure on the page. */
const reporting = (action) => async (event) => {
  $("error").hidden = true;
  try {
    await action(event);
  } catch (error) {
    Object.assign($("error"), { textContent: error.message, hidden: false });
  }
};

const passes = (event) => !hiddenTypes.has(event.type) && event.score >= $("score").valueAsNumber;

/** A record with the events that pass the filters, and those that they refer to. */
function filtered(record) {
  const byId = new Map(record.events.map((event) => [event.id, event]));
  const kept = new Set(record.events.filter(passes));
  const used = new Set();
  for (const event of kept) {
    for (const { ref } of event.arguments) {
      used.add(ref);
      if (byId.has(ref)) kept.add(byId.get(ref));
    }
  }
  return {
    ...record,
    entities: record.entities.filter((entity) => entity.given !== false || used.has(entity.id)),
    events: record.events.filter((event) => kept.has(event)),
  };
}

async function extract(path, body, options = []) {
  const query = new URLSearchParams([...options, ["domain", $("domain").value]].filter(([, value]) => value));
  const turn = ++latest;
  $("results").ariaBusy = "true";
  try {
    const found = await (await call(`${path}?${query}`, body)).json();
    if (turn !== latest) return;
    if (!found.length) throw new Error("The files hold no documents.");
    records = found;
    hiddenTypes.clear();
    $("document").replaceChildren(...records.map((r, i) => new Option(`${r.id} (${r.events.length})`, i)));
    $("document").hidden = records.length === 1;
    showTypes();
    await show();
  } catch (error) {
    $("results").hidden = true;
    throw error;
  } finally {
    $("results").ariaBusy = "false";
  }
}

function extractText() {
  if (!$("text").value.trim()) throw new Error("Paste some text first, or pick an example.");
  return extract("extract", JSON.stringify([{ id: "pasted", text: $("text").value }]));
}

function showTypes() {
  const counts = new Map();
  for (const { type } of records.flatMap((r) => r.events)) counts.set(type, (counts.get(type) ?? 0) + 1);
  const chips = [...counts].sort((a, b) => b[1] - a[1]).map(([type, count]) => {
    const box = element("input", { type: "checkbox", checked: true, value: type });
    box.onchange = reporting(() => {
      hiddenTypes[box.checked ? "delete" : "add"](type);
      return show();
    });
    return element("label", { className: "chip" }, box, type.replaceAll("_", " "), element("small", {}, count));
  });
  $("types").replaceChildren(...chips);
}

async function show() {
  const record = filtered(records[$("document").value]);
  const turn = ++latest;
  const html = await (await call("convert?to=html", JSON.stringify(record))).text();
  if (turn !== latest) return;
  const page = new DOMParser().parseFromString(html.slice(html.indexOf("<body>")), "text/html");
  $("picture").replaceChildren(page.querySelector(".fe-document"));
  $("key").replaceChildren(page.querySelector(".key"));
  showTable(record);
  $("kept").hidden = record.events.every(passes);
  $("results").hidden = false;
}

function showTable(record) {
  const names = new Map(record.entities.map((entity) => [entity.id, entity.text]));
  for (const event of record.events) names.set(event.id, `${event.trigger.text} (${event.id})`);
  const labels = new Map([...$("picture").querySelectorAll(".fe-label")].map((l) => [l.dataset.id, l]));
  const inTextOrder = [...record.events].sort((a, b) => a.trigger.start - b.trigger.start);
  $("events").replaceChildren(...inTextOrder.map((event) => {
    const label = labels.get(event.id);
    const type = element("span", { className: "type" }, event.type.replaceAll("_", " "));
    type.style.setProperty("--h", label.style.getPropertyValue("--h"));
    const cells = [
      [event.id],
      [type, ...event.modifiers.map((modifier) => element("small", {}, ` ${modifier}`))],
      [event.trigger.text],
      event.arguments.map((a) => element("span", { className: "argument" }, element("small", {}, a.role), ` ${names.get(a.ref)}`)),
      [event.score.toFixed(2)],
    ];
    const row = element("tr", { tabIndex: 0 }, ...cells.map((content) => element("td", {}, ...content)));
    link(row, label);
    return row;
  }));
  $("none").hidden = record.events.length > 0;
}

/** Choosing a row or a label marks both, and brings the other into view. */
function link(row, label) {
  const choose = (other) => () => {
    for (const old of document.querySelectorAll(".chosen")) old.classList.remove("chosen");
    row.classList.add("chosen");
    label.classList.add("chosen");
    other.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  row.onclick = choose(label);
  row.onkeydown = (event) => event.key === "Enter" && row.click();
  label.onclick = choose(row);
}

async function download() {
  const response = await call(`convert?to=${$("format").value}`, JSON.stringify(records.map(filtered)));
  const name = response.headers.get("Content-Disposition").match(/"(.*)"/)[1];
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

$("extract").onclick = reporting(extractText);
$("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("extract").click();
};
$("files").onchange = reporting(() => {
  const form = new FormData();
  for (const file of $("files").files) form.append("files", file);
  $("files").value = "";
  return extract("upload", form, new FormData($("reading")));
});
$("score").oninput = () => ($("score-value").value = $("score").valueAsNumber.toFixed(2));
$("score").onchange = $("document").onchange = reporting(show);
$("download").onclick = reporting(download);
for (const [name, text] of Object.entries(EXAMPLES)) {
  const onclick = reporting(() => {
    $("text").value = text;
    return extractText();
  });
  $("examples").append(element("button", { className: "quiet", onclick }, name));
}

reporting(async () => {
  const { formats, domains = [], domain } = await (await call("schema")).json();
  $("format").append(...formats.write.map((name) => new Option(name, name, false, name === "jsonl")));
  $("reading").elements.from.append(...formats.read.map((name) => new Option(name)));
  $("domain").append(...domains.map((name) => new Option(name, name, false, name === domain)));
  $("domain").hidden = domains.length < 2;
})();
