// Conveniences only: every page reads and every form works without this file.
"use strict";
document.documentElement.classList.add("js");

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
  } catch {
    // A page served over plain HTTP from another host has no clipboard API.
    const area = Object.assign(document.createElement("textarea"), { value: button.dataset.copy });
    button.after(area);
    area.select();
    document.execCommand("copy");
    area.remove();
  }
  button.classList.add("done");
  setTimeout(() => button.classList.remove("done"), 1500);
});

// A menu closes when the pointer or Escape goes elsewhere.
function closeMenus(except) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}
document.addEventListener("click", (event) => closeMenus(event.target));

// An opened menu takes the focus.
document.addEventListener("click", (event) => {
  const menu = event.target.closest("details.menu > summary")?.parentElement;
  if (!menu || menu.open) return;
  event.preventDefault();
  menu.open = true;
  menu.querySelector("a, button, select, input:not([type=hidden])")?.focus();
});

// press does what a click on a key's element does. In the list, triage with
// nothing ticked is about the focused issue.
function press(target) {
  if (target.closest(".bulk") && !implyTick()) return;
  if (target.matches("input, textarea")) {
    target.focus();
    target.setSelectionRange(target.value.length, target.value.length);
  } else {
    target.click();
  }
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=checkbox]), textarea, select");
  if ((event.ctrlKey || event.metaKey) && event.key === "Enter") typing?.form?.querySelector("button").click();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    const opener = document.querySelector("details.menu[open] > summary");
    closeMenus(null);
    if (opener) (dropImpliedTick() ?? opener).focus();
    else if (typing) typing.blur();
    else document.querySelector(".bulk form")?.reset();
  }
  if (typing) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (event.key === "j" || event.key === "k") {
    move(event.key === "j" ? 1 : -1);
  } else if (event.key === "x") {
    dropImpliedTick()?.focus();
    focusedRow()?.querySelector(".tick")?.click();
  } else if (target) {
    press(target);
  } else if (event.key === "/") {
    location.assign("/#q");
  } else {
    return;
  }
  event.preventDefault();
});

// Polling must not pull a page from under somebody who is using it.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.target.matches("[data-polls]:has(details.menu[open], .tick:checked, .deciding, button:focus-visible, summary:focus-visible)")) {
    event.detail.shouldSwap = false;
  }
});

// A finished job reloads the page, but not over a half-written form.
let edited = false;
document.addEventListener("input", (event) => (edited ||= event.target.form?.method === "post"));
document.addEventListener("finished", () => edited || location.reload());
