"use strict";
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
