// Shows a document, and lets each edit be accepted or rejected. `changed(passage)` is called after each decision, and
// `checkTyped(sentence, text)` may throw a reason against a wording.
class Review {
  constructor({passages, history = [], changed, checkTyped = async () => {}}) {
    Object.assign(this, {passages, history, changed, checkTyped});
    this.rows = [];
    this.at = null;  // {row, choice}; with no choice, the whole sentence
    byId("document").replaceChildren(...passages.flatMap((passage, number) => this.passageElement(passage, number)));
    this.listen();
    this.showTotals();
    this.showCard();
  }

  passageElement(passage, number) {
    if (!passage.text.trim()) return [];
    const made = element(passage.role === "heading" ? "h2" : "p", {className: passage.role});
    let position = 0;
    for (const sentence of passage.sentences) {
      const row = {sentence, passage: number, node: element("span", {className: "sentence", tabIndex: -1})};
      row.node.dataset.row = this.rows.length;
      this.rows.push(row);
      this.draw(row);
      made.append(cut(passage.text, position, sentence.start), row.node);
      position = sentence.end;
    }
    made.append(cut(passage.text, position));
    return [made];
  }

  draw(row) {
    row.counts = countsOf(row.sentence);
    row.node.classList.toggle("hard", row.sentence.hard && row.sentence.typed == null);
    row.node.replaceChildren(...sentenceParts(row.sentence));
  }

  // Call after the sentences of some rows have been given new choices.
  refresh(rows) {
    rows.forEach(row => this.draw(row));
    this.showTotals();
    if (!this.at) return this.showCard();
    const row = this.rows[this.at.row];
    if (rows.includes(row) && byId("typing").hidden) this.select({row: this.at.row}, false);
  }

  showTotals() {
    const before = gradeOf(this.rows.map(row => row.sentence.counts));
    byId("grade").textContent = `${before} → ${gradeOf(this.rows.map(row => row.counts))}`;
    const open = this.rows.map(row => row.sentence).filter(sentence => sentence.typed == null);
    const picks = open.flatMap(sentence => sentence.choices.map((_, index) => sentence.picks?.[index]));
    const counts = {
      "to review": picks.filter(pick => pick == null).length,
      "accepted": picks.filter(pick => pick >= 0).length,
      "rejected": picks.filter(pick => pick === REJECTED).length,
      "typed": this.rows.length - open.length,
      "still hard": open.filter(sentence => sentence.hard).length,
    };
    const said = Object.entries(counts).filter(([, count]) => count).map(([name, count]) => `${count} ${name}`);
    byId("summary").textContent = said.join(" · ") || (this.rows.length ? "No edits." : "No prose was found.");
    byId("undo").disabled = !this.history.length;
  }

  // Where Next and Previous stop: each edit, and each sentence that is hard or typed.
  stops() {
    return this.rows.flatMap(({sentence}, row) => {
      if (sentence.typed == null && sentence.choices.length) return sentence.choices.map((_, choice) => ({row, choice}));
      return sentence.hard || sentence.typed != null ? [{row}] : [];
    });
  }

  move(step, focus) {
    const order = stop => step * (stop.row - this.at.row || (stop.choice ?? -1) - (this.at.choice ?? -1));
    const stops = step > 0 ? this.stops() : this.stops().reverse();
    const next = stops.find(stop => !this.at || order(stop) > 0);
    if (next || this.at) this.select(next ?? this.at, focus);
  }

  select(at, focus) {
    document.querySelector(".selected")?.classList.remove("selected");
    this.at = at;
    const sentence = this.rows[at.row].node;
    const node = sentence.querySelector(`[data-choice="${at.choice}"]`) ?? sentence;
    node.classList.add("selected");
    this.showCard();
    if (focus) node.focus({preventScroll: true});
    if (focus !== false) node.scrollIntoView({block: "nearest"});
  }

  showCard() {
    const sentence = this.at && this.rows[this.at.row].sentence;
    const options = sentence?.choices[this.at.choice];
    byId("typing").hidden = true;
    byId("moving").hidden = false;
    byId("deciding").hidden = !options;
    byId("alternatives").hidden = !(options?.length > 1);
    byId("type").hidden = !sentence;
    byId("discard").hidden = sentence?.typed == null;
    byId("about").classList.remove("warning");
    if (options) return this.showEdit(sentence, options);
    byId("card-title").textContent = !sentence ? "Edits" : sentence.typed != null ? "Your wording, in place of" : sentence.hard ? "Hard to read" : "Sentence";
    byId("shown").textContent = sentence?.typed != null ? sentence.source : "";
    byId("about").textContent = !sentence ? "Select an edit or a sentence, or press Next."
      : `Grade ${gradeOf([countsOf(sentence)])}.${sentence.hard && sentence.typed == null ? " No safe edit made it easy enough. Try your own wording." : ""}`;
  }

  showEdit(sentence, options) {
    const pick = sentence.picks?.[this.at.choice];
    const edit = options[Math.max(pick ?? 0, 0)];
    const kinds = {split: "Split the sentence", rewording: "Plainer wording", deletion: "Cut words", glossary: "From your glossary"};
    byId("card-title").textContent = kinds[edit.kind];
    const before = cut(sentence.source, 0, edit.start).match(/(\S+\s*){0,2}$/)[0];
    const after = cut(sentence.source, edit.end).match(/^(\s*\S+){0,2}/)[0];
    byId("shown").replaceChildren(before, ...marked(edit.runs), after);
    const risk = edit.risk < 0.01 ? "under 1%" : `about ${Math.round(100 * edit.risk)}%`;
    byId("about").textContent = edit.risk == null ? "" : `${edit.risk >= RISKY ? "Check this one. " : ""}Risk of a mistake: ${risk}.`;
    byId("about").classList.toggle("warning", edit.risk >= RISKY);
    byId("accept").ariaPressed = pick >= 0;
    byId("reject").ariaPressed = pick === REJECTED;
    const button = (option, index) => element("button", {type: "button", onclick: () => this.decide(index, true, 0)}, ...marked(option.runs));
    byId("alternatives").replaceChildren("Or:", ...options.map(button).filter((_, index) => options[index] !== edit));
  }

  update(at, state, remember = true) {
    const row = this.rows[at.row];
    if (remember) this.history.push({at, picks: row.sentence.picks, typed: row.sentence.typed});
    Object.assign(row.sentence, state);
    this.draw(row);
    this.showTotals();
    this.changed(row.passage);
  }

  decide(pick, focus, step = 1) {
    if (this.at?.choice == null) return;
    const picks = this.rows[this.at.row].sentence.picks;
    this.update(this.at, {picks: {...picks, [this.at.choice]: pick ?? Math.max(picks?.[this.at.choice] ?? 0, 0)}});
    step ? this.move(step, focus) : this.select(this.at, focus);
  }

  undo() {
    const last = this.history.pop();
    if (!last) return;
    this.update(last.at, {picks: last.picks, typed: last.typed}, false);
    this.select(last.typed == null ? last.at : {row: last.at.row}, true);
  }

  startTyping() {
    if (!this.at) return;
    for (const id of ["moving", "deciding", "alternatives"]) byId(id).hidden = true;
    byId("card-title").textContent = "In place of";
    byId("shown").textContent = this.rows[this.at.row].sentence.source;
    byId("about").textContent = byId("typed-fault").textContent = "";
    byId("typing").hidden = false;
    byId("typed").value = textOf(this.rows[this.at.row].sentence);
    byId("typed").focus();
    this.showTypedGrade();
  }

  showTypedGrade() {
    const {sentence} = this.rows[this.at.row];
    const now = gradeOf([countsOf(sentence, byId("typed").value)]);
    byId("typed-grade").textContent = `Grade ${gradeOf([sentence.counts])} before, and ${now} with your wording.`;
  }

  async useTyped() {
    const at = this.at;
    const typed = byId("typed").value.replace(/\s*[\r\n]\s*/g, " ").trim();
    try {
      await this.checkTyped(this.rows[at.row].sentence, typed);
    } catch (error) {
      byId("typed-fault").textContent = error.message;
      return;
    }
    this.update(at, {typed});
    this.select({row: at.row}, true);
  }

  listen() {
    const bySentence = step => this.rows.length && this.select({row: Math.min(Math.max((this.at?.row ?? -1) + step, 0), this.rows.length - 1)}, true);
    const keys = {
      j: () => this.move(1, true), k: () => this.move(-1, true), arrowdown: () => bySentence(1), arrowup: () => bySentence(-1),
      a: () => this.decide(null, true), r: () => this.decide(REJECTED, true), t: () => this.startTyping(), u: () => this.undo(),
      enter: () => byId(this.at?.choice == null ? "type" : "accept").focus(),
    };
    byId("document").onkeydown = byId("card").onkeydown = event => {
      const key = event.key.toLowerCase();
      if (event.target.closest("form")) return key === "escape" ? this.select(this.at, true) : undefined;
      const isModified = event.ctrlKey || event.metaKey || event.altKey;
      const action = isModified ? key === "z" && keys.u : Object.hasOwn(keys, key) && keys[key];
      if (!action || (key === "enter" && event.target.closest("button"))) return;
      event.preventDefault();
      action();
    };
    byId("document").onclick = ({target}) => {
      const row = target.closest(".sentence")?.dataset.row;
      const choice = target.closest(".edit")?.dataset.choice;
      // A stray click must not throw away what is being typed.
      if (row && byId("typing").hidden) this.select({row: +row, choice: choice && +choice}, true);
    };
    byId("accept").onclick = () => this.decide(null);
    byId("reject").onclick = () => this.decide(REJECTED);
    byId("next").onclick = () => this.move(1);
    byId("previous").onclick = () => this.move(-1);
    byId("undo").onclick = keys.u;
    byId("type").onclick = keys.t;
    byId("cancel").onclick = () => this.select(this.at, true);
    byId("discard").onclick = () => {
      this.update(this.at, {typed: null});
      this.select(this.at, true);
    };
    byId("typed").oninput = () => this.showTypedGrade();
    byId("typing").onsubmit = event => {
      event.preventDefault();
      this.useTyped();
    };
  }
}
