const COLOURS = ["#3b82c4", "#e08a1e", "#30a46c"];

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const figure = (title, height, ...shapes) => element("figure", {}, element("figcaption", {}, title),
  shape("svg", {viewBox: `0 0 360 ${height}`, role: "img", "aria-label": title}, ...shapes));

function numberTable([header, ...rows]) {
  const line = (cells, tag) => element("tr", {}, ...cells.map(cell => element(tag, {}, cell)));
  return element("table", {className: "numbers"}, line(header, "th"), ...rows.map(cells => line(cells, "td")));
}

// Each bar is {label, value}, and may have an interval {low, high}.
function barPlot(title, bars) {
  const top = Math.max(...bars.map(bar => bar.high ?? bar.value)) || 1, x = value => 125 + 190 * value / top;
  return figure(title, 22 * bars.length + 4, ...bars.map(({label, value, low, high}, row) =>
    shape("g", {transform: `translate(0 ${22 * row + 13})`}, shape("title", {}, label),
      shape("text", {x: 120, y: 4, "text-anchor": "end"}, label.length > 20 ? "…" + label.slice(-19) : label),
      shape("rect", {x: x(0), y: -8, width: x(value) - x(0), height: 16, fill: COLOURS[0]}),
      shape("path", {d: high ? `M${x(low)} -4v8m0 -4H${x(high)}m0 -4v8` : "", stroke: "currentColor"}),
      shape("text", {x: x(high ?? value) + 5, y: 4}, value.toFixed(2)))));
}

// Ratings from 1 to 5 against length. `series` maps a name to its points, each {x, y, margin, label}.
function lengthPlot(title, series) {
  const lengths = Object.values(series).flat().map(point => point.x);
  const first = Math.max(0, Math.floor(Math.min(...lengths) - 0.5)), last = Math.ceil(Math.max(...lengths) + 0.5);
  const x = value => 25 + 325 * (value - first) / (last - first);
  const y = value => 190 - 40 * (Math.min(5, Math.max(1, value)) - 1);
  const shapes = [shape("text", {x: 187, y: 222, "text-anchor": "middle"}, "Words in an output")];
  for (let rating = 1; rating <= 5; rating++) {
    shapes.push(shape("path", {d: `M25 ${y(rating)}H350`, stroke: "#8884"}), shape("text", {x: 10, y: y(rating) + 4}, rating));
  }
  for (let length = first; length <= last; length += Math.ceil((last - first) / 8)) {
    shapes.push(shape("text", {x: x(length), y: 205, "text-anchor": "middle"}, length));
  }
  Object.entries(series).forEach(([name, points], index) => {
    const colour = COLOURS[index], sorted = [...points].sort((one, other) => one.x - other.x);
    shapes.push(shape("text", {x: 25 + 110 * index, y: 14, style: `fill: ${colour}`}, `● ${name}`),
      shape("polyline", {points: sorted.map(point => `${x(point.x)},${y(point.y)}`).join(" "), stroke: colour, fill: "none"}));
    for (const point of sorted) {
      const margin = point.margin ?? 0;
      shapes.push(shape("path", {d: `M${x(point.x)} ${y(point.y - margin)}V${y(point.y + margin)}`, stroke: colour}),
        shape("circle", {cx: x(point.x), cy: y(point.y), r: 3.5, fill: colour}, shape("title", {}, `${point.label}: ${point.y.toFixed(2)}`)));
    }
  });
  return figure(title, 228, ...shapes);
}
