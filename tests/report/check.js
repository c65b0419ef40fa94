// Appended to a report by run.sh. It uses the page as a person would, and logs what is wrong.
"use strict";

const HOSTILE = `<img src=x onerror=alert(1)></scr` + `ipt><!-- & "'`;

function expect(found, wanted) {
  if (!String(found).includes(wanted)) {
    throw new Error(`wanted ${JSON.stringify(wanted)} in ${JSON.stringify(found)}`);
  }
}

async function until(find) {
  while (!find()) {
    await new Promise((resume) => setTimeout(resume, 10));
  }
  return find();
}

// The readout, once the pointer is over a pixel of the pane's first picture.
async function pointAt(card, x, y) {
  const frame = card.querySelector(".window"), image = frame.querySelector("img");
  await until(() => image.naturalWidth && image.style.width);
  const bounds = image.getBoundingClientRect(), scale = bounds.width / image.naturalWidth;
  frame.dispatchEvent(new PointerEvent("pointermove", {
    clientX: bounds.left + (x + 0.5) * scale,
    clientY: bounds.top + (y + 0.5) * scale,
  }));
  const readout = card.querySelector(".readout");
  await until(() => readout.textContent.startsWith(`(${x}, ${y})`));
  return readout.textContent;
}

async function checkPage() {
  const all = [...document.querySelectorAll(".case")];
  expect(all.map((card) => card.querySelector(".badge").textContent), "error,failed,missing,passed");
  const card = all[1], find = (selector) => card.querySelector(selector);
  expect(find(".name").textContent, "it's <b>moved");
  expect(find(".changes").textContent, `${HOSTILE} moved 3 px right`);
  expect(find("code").textContent, ` test 'scenes/it'\\''s <b>moved.scene.json' --update`);
  expect(document.querySelectorAll("img[src=x], b").length, "0");
  expect(document.getElementById("notes").textContent, "gone.golden.png has no scene");

  await until(() => find(".viewer"));
  expect(card.querySelectorAll(".window").length, "4");
  const readout = await pointAt(card, 10, 12);
  expect(readout, "colour differs");
  expect(readout, `expected  rgba 255   0   0   3   ID 16777217 ${HOSTILE}`);
  expect(readout, "actual    rgba   0   0   0   0   no ID");

  const width = () => find(".window img").getBoundingClientRect().width, fitted = width();
  find(".zoom-in").click();
  expect(width() / fitted, "2");
  find(".find").click();
  expect(await pointAt(card, 20, 12), "actual    rgba 255   0   0   3");

  find(".slider").value = 25;
  find(".slider").dispatchEvent(new Event("input"));
  expect(find(".divider").previousElementSibling.style.clipPath, "25%");
  find(".show-ids input").click();
  await until(() => find(".window canvas"));

  const filter = document.getElementById("filter");
  filter.value = "MOVED";
  filter.dispatchEvent(new Event("input"));
  expect(all.map((each) => each.hidden), "true,false,true,true");
}

checkPage().then(() => console.log("VERDICT passed"), (error) => console.log(`VERDICT ${error}`));
