// Keeps a maintainer's place: the focused row, the ticks of all pages of a search, and the list that an issue was opened from.
"use strict";

const recall = (name) => JSON.parse(sessionStorage.getItem(name));
const keep = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

const rowLinks = () => [...document.querySelectorAll(".row:not(.deciding) [data-row]")];
const focusedRow = () => document.activeElement?.closest(".row");
const rowLink = (id) => document.getElementById(`issue-${id}`);
const shownIssue = () => document.querySelector("[data-issue]")?.dataset.issue;

// The list is remembered when one of its rows is opened, with the issue that is open.
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-row]");
  if (!link) return;
  keep("list", { url: link.closest("[data-list]").dataset.list, ids: rowLinks().map((l) => l.dataset.row), at: link.dataset.row });
});

// openedFrom returns the list that the shown issue was opened from, if it was.
function openedFrom() {
  const list = recall("list");
  return list && shownIssue() && list.at === shownIssue() ? list : null;
}

// beside returns the id and address of the list's next or previous issue. Past its end lies the list itself.
function beside(list, by) {
  const id = list.ids[list.ids.indexOf(list.at) + by];
  return id ? { id, url: `/issues/${id}` } : { id: list.at, url: list.url };
}

function move(by) {
  const list = openedFrom();
  if (list) {
    const next = beside(list, by);
    keep("list", { ...list, at: next.id });
    location.assign(next.url === list.url ? `${list.url}#issue-${list.at}` : next.url);
    return;
  }
  closeMenus(null);
  const links = rowLinks();
  const at = links.indexOf(dropImpliedTick() ?? focusedRow()?.querySelector("[data-row]"));
  if (at === links.length - 1 && by > 0) document.querySelector(".pager [rel=next]")?.click();
  links[at < 0 ? 0 : Math.min(Math.max(at + by, 0), links.length - 1)]?.focus();
}

// Ticks belong to one search, and last across its pages.
function ticks() {
  const kept = recall("ticks");
  return kept && kept.query === document.querySelector("[data-query]")?.dataset.query ? kept.ids : [];
}

function setTicks(ids) {
  keep("ticks", { query: document.querySelector("[data-query]").dataset.query, ids });
  showTicks();
}

// A key that acts with nothing ticked ticks the focused row, but only for that one act.
let implied = null;

function showTicks() {
  const ids = implied ? [implied] : ticks();
  const all = document.querySelector("[name=all]:checked");
  for (const tick of document.querySelectorAll(".tick")) tick.checked = ids.includes(tick.value) || !!all;
  document.getElementById("results")?.classList.toggle("ticked", ids.length > 0 && !!document.querySelector(".bulk"));
  document.getElementById("ticked")?.replaceChildren(`${all?.value ?? ids.length} ticked`);
}

function implyTick() {
  if (ticks().length > 0) return true;
  implied = focusedRow()?.querySelector(".tick")?.value ?? implied;
  showTicks();
  return !!implied;
}

// dropImpliedTick returns the link of the row that had such a tick.
function dropImpliedTick() {
  const link = rowLink(implied);
  if (!implied) return null;
  implied = null;
  document.getElementById("triage").reset();
  showTicks();
  return link;
}

document.addEventListener("change", (event) => {
  const box = event.target;
  if (box.matches(".tick")) {
    const all = document.querySelector("[name=all]:checked");
    const before = all ? rowLinks().map((link) => link.dataset.row) : ticks();
    if (all) all.checked = false;
    implied = null;
    setTicks(before.filter((id) => id !== box.value).concat(box.checked ? [box.value] : []));
  } else if (box.name === "all") {
    showTicks();
  }
});

document.addEventListener("click", (event) => event.target.closest(".bulk, .tick") || dropImpliedTick());

document.addEventListener("reset", (event) => {
  if (!event.target.closest(".bulk")) return;
  event.target.querySelector(".refusal")?.remove();
  implied = null;
  setTicks([]);
});

// settle runs whenever a page, or a part of one, has come.
function settle() {
  const list = openedFrom();
  if (list) document.querySelector("[data-issue]").href = `${list.url}#issue-${list.at}`;
  showTicks();
}

document.addEventListener("DOMContentLoaded", () => {
  settle();
  if (location.hash.startsWith("#issue-")) (document.getElementById(location.hash.slice(1)) ?? rowLinks()[0])?.focus();
});
document.addEventListener("htmx:afterSwap", settle);
