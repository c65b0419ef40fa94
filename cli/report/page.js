// Builds the page from the data that report.c wrote. A case gets its viewer when it scrolls near.
"use strict";

const run = JSON.parse(document.getElementById("data").textContent);

// A large run keeps its later pictures in scripts beside the page: a script is the one kind of file
// whose contents a page opened from file:// may read. Each puts them on its own element.
function loadPictures(pictures) {
  if (typeof pictures !== "string") {
    return Promise.resolve(pictures);
  }
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: pictures });
    script.onload = () => resolve(script.pictures);
    script.onerror = () => reject(new Error(`The pictures are in ${pictures}, which is not here.`));
    document.head.append(script);
  });
}

function legendOf(entry) {
  if (!entry.cause_counts) {
    return run.marks.map((mark) => ({ ...mark, text: mark.name }));
  }
  return run.causes
    .map((cause, i) => ({ ...cause, text: `${cause.name}: ${entry.cause_counts[i]}` }))
    .filter((_, i) => entry.cause_counts[i]);
}

function showPicturesWhenNear(place, entry) {
  const labels = { ...run.labels, difference: entry.cause_counts ? "causes" : "difference" };
  const observer = new IntersectionObserver(async (sightings) => {
    if (sightings.some((sighting) => sighting.isIntersecting)) {
      observer.disconnect();
      try {
        const pictures = await loadPictures(entry.pictures);
        new Viewer(place, pictures, labels, pictures.difference ? legendOf(entry) : [], entry.box);
      } catch (error) {
        place.textContent = error.message;
      }
      place.classList.remove("waiting");
    }
  }, { rootMargin: "1000px" });
  place.classList.add("waiting");
  observer.observe(place);
}

function showCommand(row, entry) {
  const [label, code, button] = row.children;
  row.hidden = !entry.command;
  label.textContent = entry.command_label;
  code.textContent = entry.command;
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(entry.command);
    button.textContent = "Copied";
  };
}

function buildCase(entry) {
  const card = fromTemplate("case"), find = (selector) => card.querySelector(selector);
  const changes = (entry.details ?? "").split("\n").filter(Boolean);
  find(".badge").textContent = entry.outcome;
  find(".badge").classList.add(entry.outcome);
  find(".name").textContent = entry.name;
  find(".brief").textContent = entry.summary;
  find(".changes").append(...changes.map((line) => element("li", "", line)));
  showCommand(find(".command"), entry);
  if (entry.pictures) {
    showPicturesWhenNear(find(".place"), entry);
  }
  card.classList.toggle("bare", !entry.pictures && !entry.command && !changes.length);
  card.open = entry.outcome !== "passed" || run.cases.length === 1;
  return card;
}

function buildHeader() {
  const byId = (id) => document.getElementById(id);
  document.title = byId("title").textContent = run.title;
  byId("subtitle").textContent = run.subtitle;
  for (const outcome of new Set(run.cases.map((entry) => entry.outcome))) {
    const count = run.cases.filter((entry) => entry.outcome === outcome).length;
    byId("totals").append(element("span", `badge ${outcome}`, `${count} ${outcome}`));
  }
  run.causes.forEach(({ color, name, meaning }, i) => {
    const total = run.cases.reduce((sum, entry) => sum + (entry.cause_counts?.[i] ?? 0), 0);
    byId("causes").append(legendItem(color, `${name} (${total} px): ${meaning ?? ""}`));
  });
  run.notes.forEach((note) => byId("notes").append(element("li", "", note)));
}

buildHeader();
const cards = run.cases.map(buildCase);
cards.forEach((card) => document.getElementById("cases").append(card));
document.getElementById("filter").oninput = (event) => {
  const wanted = event.target.value.toLowerCase();
  cards.forEach((card, i) => (card.hidden = !run.cases[i].name.toLowerCase().includes(wanted)));
};
