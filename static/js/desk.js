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

function moveRow(by) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const at = rows.indexOf(document.activeElement);
  rows[at < 0 ? 0 : Math.min(Math.max(at + by, 0), rows.length - 1)]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const typing = event.target.closest("input, textarea, select");
  if (event.key === "Escape") {
    closeMenus(null);
    typing?.blur();
  }
  if (typing) return;
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (event.key === "j" || event.key === "k") {
    moveRow(event.key === "j" ? 1 : -1);
  } else if (target?.matches("input")) {
    target.focus();
    target.setSelectionRange(target.value.length, target.value.length);
  } else if (target) {
    target.click();
  } else if (event.key === "/") {
    location.assign("/#q");
  } else {
    return;
  }
  event.preventDefault();
});

// Polling must not pull a page from under somebody who is using a menu on it.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.target.matches("[data-polls]") && event.detail.target.querySelector("details.menu[open]")) {
    event.detail.shouldSwap = false;
  }
});

// A finished job reloads the page, but not over a half-written form.
let edited = false;
document.addEventListener("input", (event) => (edited ||= event.target.form?.method === "post"));
document.addEventListener("finished", () => edited || location.reload());
