// Sends forms with no reload, and shows a refusal beside its field, so that nothing typed or ticked is lost.
"use strict";

// Forms are sent one after another, in the order in which they were filled in.
let sending = Promise.resolve();
let shown = location.pathname + location.search;

document.addEventListener("submit", (event) => {
  const form = event.target;
  const action = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  if (form.getAttribute("method") !== "post" || form.enctype === "multipart/form-data" || action.startsWith("/sign-")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const field = [document.activeElement, ...(event.submitter?.parentElement.querySelectorAll("input") ?? [])]
    .find((f) => f?.form === form && f.matches("input:not([type=hidden], [type=checkbox]), textarea"));
  const act = form.closest(".bulk") ? decideInList(form, body) : form.id === "triage" ? decideOnIssue(form, body) : plainForm(form);
  form.querySelector(".refusal")?.remove();
  sending = sending.then(() => send(form, action, body, field, act)).catch(reportError);
});

async function send(form, action, body, field, act) {
  const answer = await fetch(action, { method: "POST", body, headers: { "X-In-Place": "1" } }).catch(() => null);
  const text = (await answer?.text().catch(() => "")) || "The desk did not answer. Try again.";
  if (answer?.headers.get("Content-Type")?.startsWith("text/html")) {
    act.done();
    show(new DOMParser().parseFromString(text, "text/html"), answer.redirected ? new URL(answer.url) : null, act.inList);
    return;
  }
  act.refused();
  // The person has now been told what is newer than their page.
  if (answer?.status === 409) form.querySelector("[name=as_of]")?.setAttribute("value", "");
  const words = Object.assign(document.createElement("p"), { className: "refusal tone-bad", role: "alert", textContent: text.trim() });
  if (field) {
    const menu = field.closest("details.menu");
    if (menu) menu.open = true;
    if (field.closest(".field")) field.closest(".field").after(words);
    else form.append(words);
    field.focus();
  } else {
    const toast = Object.assign(document.createElement("div"), { className: "toast" });
    toast.append(words);
    document.getElementById("toasts").replaceChildren(toast);
  }
}

function plainForm(form) {
  form.ariaBusy = "true";
  const free = () => (form.ariaBusy = null);
  return { done: free, refused: free, inList: !!form.closest("#toasts") && !!document.getElementById("rows") };
}

// A decision on an issue that was opened from a list leads to the list's next one.
function decideOnIssue(form, body) {
  const act = plainForm(form);
  const list = openedFrom();
  if (!list) return act;
  const next = beside(list, 1);
  body.set("back", next.url);
  return { ...act, done: () => keep("list", { ...list, at: next.id }) };
}

// A decision in the list moves on at once, and is taken back if the desk refuses it.
function decideInList(form, body) {
  const [wasImplied, wereTicked] = [implied, ticks()];
  const ids = implied ? [implied] : wereTicked;
  body.delete("issue");
  for (const id of ids) body.append("issue", id);
  const links = rowLinks();
  const decided = links.filter((link) => ids.includes(link.dataset.row) || body.has("all"));
  const next = links.slice(links.indexOf(decided.at(-1)) + 1)[0] ?? links.findLast((link) => !decided.includes(link)) ?? decided[0];
  closeMenus(null);
  form.reset();
  showTicks();
  for (const link of decided) link.closest(".row").classList.add("deciding");
  next?.focus();
  return {
    inList: true,
    done() {
      for (const id of ids) rowLink(id)?.closest(".row").classList.remove("deciding");
    },
    refused() {
      this.done();
      for (const control of form.elements) {
        if (control.name === "all") control.checked = body.has("all");
        else if (control.matches("select, input:not([type])")) control.value = body.get(control.name);
      }
      implied = wasImplied;
      setTicks(wereTicked);
      decided[0]?.focus();
    },
  };
}

// show puts a page in the place of this one. In the list it spares the bar, in which the next decision may be under way.
function show(page, url, inList) {
  const focused = focusedRow()?.querySelector("[data-row]").dataset.row;
  const place = rowLinks().indexOf(rowLink(focused));
  const deciding = [...document.querySelectorAll(".deciding [data-row]")].map((link) => link.dataset.row);
  const all = document.querySelector("[name=all]:checked");
  for (const selector of inList ? ["#nav", ".list-head", "#rows", "#toasts", "#triage [name=as_of]", ...(all ? [] : ["#all"])] : [".frame"]) {
    const part = page.querySelector(selector);
    document.querySelector(selector)?.replaceWith(part ?? "");
    if (part) htmx.process(part);
  }
  // A decision may have queued work, which a list that was at rest must now follow.
  const [resting, polling] = [document.querySelector("#results:not([data-polls])"), page.querySelector("#results[data-polls]")];
  if (resting && polling) {
    for (const { name, value } of polling.attributes) resting.setAttribute(name, value);
    htmx.process(resting);
  }
  document.title = page.title;
  edited = !url;
  if (url) {
    const elsewhere = url.pathname !== location.pathname;
    history[elsewhere ? "pushState" : "replaceState"](null, "", url);
    shown = location.pathname + location.search;
    if (elsewhere) scrollTo(0, 0);
  } else {
    document.querySelector("[role=alert], #secret")?.scrollIntoView({ block: "center" });
  }
  for (const id of deciding) rowLink(id)?.closest(".row").classList.add("deciding");
  settle();
  const restored = rowLink(document.getElementById("toast")?.dataset.restored);
  if (document.activeElement === document.body) {
    (restored ?? rowLink(focused) ?? rowLinks()[Math.max(place, 0)] ?? rowLinks().at(-1))?.focus();
  }
}

// A page that was put in place has no document of its own to go back to.
addEventListener("popstate", () => shown === location.pathname + location.search || location.reload());
