// A sentence has `choices`, each a list of edits of which at most one is made. `picks` holds the index of that one, or
// REJECTED; a choice with no pick is still only suggested, and counts as its first edit. `typed` overrides them all.
const REJECTED = -1;
const RISKY = 0.04;

// Offsets count characters, as Python does.
const cut = (text, start, end) => /[\ud800-\udfff]/.test(text) ? [...text].slice(start, end).join("") : text.slice(start, end);

function splice(text, edits) {
  const characters = [...text];
  let result = "";
  let position = 0;
  for (const [start, end, after] of edits) {
    result += characters.slice(position, start).join("") + after;
    position = end;
  }
  return result + characters.slice(position).join("");
}

const pickOf = (sentence, index) => sentence.picks?.[index] ?? 0;
const isDecided = sentence => sentence.typed != null || Object.keys(sentence.picks ?? {}).length > 0;

function editsOf(sentence) {
  if (sentence.typed != null) return [[0, [...sentence.source].length, sentence.typed]];
  const made = sentence.choices.map((options, index) => options[pickOf(sentence, index)]).filter(Boolean);
  return made.map(edit => [edit.start, edit.end, edit.after]);
}

const textOf = sentence => splice(sentence.source, editsOf(sentence));

function roughCounts(text, syllables) {
  const words = text.toLowerCase().replaceAll("’", "'").match(/\d+(?:[.,]\d+)+|[\p{L}\d_]+(?:['-][\p{L}\d_]+)*/gu) ?? [];
  const guess = word => Math.max(1, (word.match(/[aeiouy]+/g) ?? []).length - /[^aeiouyl]e$/.test(word));
  const total = words.reduce((sum, word) => sum + (Object.hasOwn(syllables, word) ? syllables[word] : guess(word)), 0);
  return [(text.match(/[.!?]["'”’)]*\s+["“(]?[A-Z\d]/g) ?? []).length, words.length, total];
}

// Sentences, words and syllables: plainly's own count of the source, and the difference that the text makes to it.
function countsOf(sentence, text = textOf(sentence)) {
  if (text === sentence.source) return sentence.counts;
  const before = roughCounts(sentence.source, sentence.syllables);
  const after = roughCounts(text, sentence.syllables);
  return sentence.counts.map((count, index) => count + after[index] - before[index]);
}

function gradeOf(rows) {
  const [sentences, words, syllables] = [0, 1, 2].map(index => rows.reduce((sum, counts) => sum + counts[index], 0));
  return (words ? Math.max(0, 0.39 * words / Math.max(sentences, 1) + 11.8 * syllables / words - 15.59) : 0).toFixed(1);
}

const marked = runs => runs.flatMap(run => run.length === 1 ? run : [run[0] && element("del", {}, run[0]), run[1] && element("ins", {}, run[1])]);

function editElement(sentence, index) {
  const pick = pickOf(sentence, index);
  const edit = sentence.choices[index][Math.max(pick, 0)];
  const made = element("span", {className: "edit", role: "button", tabIndex: -1});
  if (pick === REJECTED) {
    made.classList.add("rejected");
    made.append(edit.before || "‸");
  } else {
    const isAccepted = sentence.picks?.[index] != null;
    made.classList.toggle("accepted", isAccepted);
    made.classList.toggle("risky", !isAccepted && edit.risk >= RISKY);
    made.append(...marked(isAccepted && edit.after.trim() ? edit.runs.map(run => run.length === 1 ? run : ["", run[1]]) : edit.runs));
  }
  made.dataset.choice = index;
  return made;
}

function sentenceParts(sentence) {
  if (sentence.typed != null) return [element("ins", {}, sentence.typed)];
  const parts = [];
  let position = 0;
  sentence.choices.forEach((options, index) => {
    const edit = options[Math.max(pickOf(sentence, index), 0)];
    parts.push(cut(sentence.source, position, edit.start), editElement(sentence, index));
    position = edit.end;
  });
  return [...parts, cut(sentence.source, position)];
}
