const SENTENCES_AT_ONCE = 6;
const LARGEST_FILE = 28e6;  // bytes; the server's limit on a request, before Base64
const DEFAULTS = {level: "medium", grade: null, keep: [], glossary: ""};
let work = null;  // {about, file, passages}
let review = null;
let running = null;  // the AbortController of the suggestions under way

async function post(path, body, signal) {
  let response;
  try {
    response = await fetch(path, {method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(body), signal});
  } catch (error) {
    throw signal?.aborted ? error : new Error("plainly is not answering. Run “plainly serve” again; your work is kept.");
  }
  if (response.ok) return response;
  const {detail, columns} = await response.json();
  throw Object.assign(new Error(detail), {columns});
}

const ask = async (...request) => (await post(...request)).json();

function showFault(error) {
  if (error.name === "AbortError") return;
  byId("fault").textContent = error.message;
  byId("fault").scrollIntoView({block: "nearest"});
}

const handler = action => event => {
  if (event?.type === "submit") event.preventDefault();
  byId("fault").textContent = "";
  action().catch(showFault);
};

const save = numbers => store.save(work, numbers).catch(showFault);

function showProgress() {
  const left = review.rows.filter(row => !row.sentence.done).length;
  Object.assign(byId("progress"), {max: review.rows.length, value: review.rows.length - left});
  byId("running").hidden = !left;
  byId("stop").textContent = running ? "Stop" : "Go on";
  byId("status").textContent = !left ? "" : running ? "Finding edits…" : `Stopped, with ${left} sentences to go.`;
}

function halt() {
  running?.abort();
  running = null;
}

async function suggest() {
  halt();
  const own = running = new AbortController();
  try {
    for (;;) {
      showProgress();
      const rows = review.rows.filter(row => !row.sentence.done).slice(0, SENTENCES_AT_ONCE);
      if (!rows.length) break;
      const {settings, wordings} = work.about;
      const answer = await ask("/page/suggest", {places: rows.map(row => row.sentence.place), settings, wordings}, own.signal);
      own.signal.throwIfAborted();
      work.about.wordings = answer.wordings;
      rows.forEach(({sentence}, index) => Object.assign(sentence, isDecided(sentence) ? {} : answer.sentences[index], {done: true}));
      review.refresh(rows);
      save(new Set(rows.map(row => row.passage)));
    }
  } finally {
    if (running === own) {
      running = null;
      showProgress();
    }
  }
}

async function checkTyped(sentence, text) {
  Object.assign(sentence.syllables, await ask("/page/typed", {place: sentence.place, text}));
}

async function showWork() {
  const {settings, history, format, stopped} = work.about;
  byId("name").textContent = work.file.name;
  byId("tracking").hidden = format !== "docx";
  byId("level").value = settings.level;
  byId("target").value = settings.grade ?? "";
  byId("keep").value = settings.keep.join("\n");
  byId("glossary").value = settings.glossary;
  review = new Review({passages: work.passages, history, checkTyped, changed: number => save([number])});
  stopped ? showProgress() : await suggest();
}

async function showDocuments() {
  const documents = await store.list();
  byId("kept").hidden = !documents.length;
  byId("recent").replaceChildren(...documents.map(({id, name, saved}) => element("div", {className: "buttons"},
    element("button", {type: "button", onclick: () => { location.hash = id; }}, name),
    element("button", {type: "button", ariaLabel: `Delete ${name}`, onclick: handler(async () => {
      if (confirm(`Delete your work on ${name}?`)) await store.forget(id);
      await showDocuments();
    })}, "Delete"),
    element("span", {className: "note"}, new Date(saved).toLocaleString()))));
}

async function route() {
  halt();
  const id = location.hash.slice(1);
  work = id && await store.load(id);
  const view = work ? "workspace" : id === "verify" ? "verifying" : "start";
  for (const each of ["workspace", "verifying", "start"]) byId(each).hidden = each !== view;
  byId("name").textContent = "";
  byId("asking").hidden = true;
  await (work ? showWork() : showDocuments());
}

const inBase64 = blob => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), {onerror: () => reject(reader.error)});
  reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
  reader.readAsDataURL(blob);
});

function askForColumns(blob, names) {
  const box = name => element("label", {}, element("input", {type: "checkbox", value: name}), name);
  byId("columns").replaceChildren(...names.map(box));
  byId("asking").hidden = false;
  byId("columns").querySelector("input").focus();
  byId("asking").onsubmit = handler(() => openFile(blob, [...byId("columns").querySelectorAll(":checked")].map(input => input.value)));
}

async function openFile(blob, columns = []) {
  if (blob.size > LARGEST_FILE) throw new Error(`${blob.name} is over this page's limit of ${LARGEST_FILE / 1e6} MB. Use “plainly simplify” for it.`);
  const file = {name: blob.name, data: await inBase64(blob), columns};
  let read;
  try {
    read = await ask("/page/read", file);
  } catch (error) {
    if (error.columns?.length) return askForColumns(blob, error.columns);
    throw error;
  }
  const settings = (await store.list())[0]?.settings ?? DEFAULTS;
  const about = {id: crypto.randomUUID(), name: file.name, format: read.format, settings, wordings: {}, history: []};
  await store.save({about, file, passages: read.passages}, read.passages.keys(), true);
  location.hash = about.id;
}

async function download() {
  const own = ({sentences}) => sentences.flatMap(s => editsOf(s).map(([start, end, after]) => [s.start + start, s.start + end, after]));
  const edits = Object.fromEntries(work.passages.map(own).entries());
  const response = await post("/page/write", {file: work.file, accept: !byId("tracked").checked, edits});
  const href = URL.createObjectURL(await response.blob());
  element("a", {href, download: work.file.name.replace(/(\.[^.]*)?$/, ".plain$1")}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function applySettings() {
  const grade = byId("target").value ? Number(byId("target").value) : null;
  const settings = {level: byId("level").value, grade, keep: byId("keep").value.split("\n"), glossary: byId("glossary").value};
  await ask("/page/suggest", {places: [], settings, wordings: {}});  // bad settings are refused before anything changes
  halt();
  Object.assign(work.about, {settings, wordings: {}, stopped: false});
  // Undoing must not bring back a pick among choices that are gone.
  const isOpen = row => !isDecided(row.sentence);
  work.about.history = review.history = review.history.filter(entry => !isOpen(review.rows[entry.at.row]));
  const rows = review.rows.filter(isOpen);
  for (const {sentence} of rows) Object.assign(sentence, {done: false, choices: []});
  review.refresh(rows);
  save(work.passages.keys());
  await suggest();
}

byId("home").onclick = () => { location.hash = ""; };
byId("to-verify").onclick = () => {
  if (work) {
    const whole = text => work.passages.map(passage => splice(passage.text, passage.sentences.map(s => [s.start, s.end, text(s)]))).join("\n\n");
    byId("original").value = whole(sentence => sentence.source);
    byId("rewrite").value = whole(textOf);
  }
  location.hash = "verify";
};
byId("pasting").onsubmit = handler(() => openFile(new File([byId("text").value], "pasted.md")));
byId("file").onchange = handler(async () => {
  const [chosen] = byId("file").files;
  if (chosen) await openFile(chosen).finally(() => { byId("file").value = ""; });
});
byId("download").onclick = handler(download);
byId("settings").onsubmit = handler(applySettings);
byId("stop").onclick = handler(async () => {
  work.about.stopped = Boolean(running);
  save([]);
  if (!running) return suggest();
  halt();
  showProgress();
});
byId("comparing").onsubmit = handler(async () => {
  byId("pairs").replaceChildren(element("p", {}, "Comparing…"));
  try {
    const {pairs} = await ask("/api/verify", {original: byId("original").value, rewrite: byId("rewrite").value});
    byId("pairs").replaceChildren(...pairElements(pairs));
  } catch (error) {
    byId("pairs").replaceChildren();
    throw error;
  }
});
for (const id of ["text", "original", "rewrite"]) {
  byId(id).value = sessionStorage.getItem(id) ?? "";
  byId(id).oninput = () => sessionStorage.setItem(id, byId(id).value);
}
onhashchange = handler(route);
handler(route)();
