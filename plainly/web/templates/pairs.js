// What `verify` found: a summary, and each pair of sentences that has a finding.
function pairElements(pairs) {
  const count = name => pairs.filter(pair => pair[name].length).length;
  const summary = `Pairs of sentences: ${pairs.length}. With something changed or invented: ${count("changed")}. With something left out: ${count("omitted")}.`;
  const side = (name, text, line) => element("div", {}, element("p", {className: "note"}, line ? `${name}, line ${line}` : name), element("p", {}, text || "(nothing)"));
  const panels = pairs.filter(pair => pair.changed.length || pair.omitted.length).map(pair =>
    element("div", {className: "panel pair"}, side("Original", pair.original, pair.original_line), side("Rewrite", pair.rewrite, pair.rewrite_line),
      element("ul", {},
        ...pair.changed.map(reason => element("li", {className: "changed"}, `Changed (risk ${Math.round(100 * pair.risk)}%): ${reason}`)),
        ...pair.omitted.map(reason => element("li", {}, `Omitted: ${reason}`)))));
  return [element("p", {role: "status"}, summary), ...panels];
}
