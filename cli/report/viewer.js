// The pictures of one case: side by side and under a slider, all with one zoom and position.
"use strict";

const MAX_SCALE = 64;

function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

// Text reaches the page through textContent alone, so no name can become markup.
function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text ?? "" });
}

function legendItem(color, text) {
  const swatch = element("span", "swatch"), item = element("li", "", text);
  swatch.style.background = "#" + color.toString(16).padStart(6, "0");
  item.prepend(swatch);
  return item;
}

class Viewer {
  // `pictures` has any of expected, actual and difference; `legend` names the latter's colours.
  constructor(place, pictures, labels, legend, box) {
    Object.assign(this, { pictures, labels, legend, box, root: fromTemplate("viewer"), layers: [] });
    this.width = Math.max(...Object.values(pictures).map((picture) => picture.width));
    this.height = Math.max(...Object.values(pictures).map((picture) => picture.height));
    for (const [side, picture] of Object.entries(pictures)) {
      this.addLayer(this.addPane(`${labels[side]}, ${picture.width}×${picture.height}`), side);
    }
    if (pictures.expected && pictures.actual) {
      this.addSlider();
    }
    this.find(".legend").append(...legend.map(({ color, text }) => legendItem(color, text)));
    this.connectButtons();
    place.append(this.root);
    this.window = this.find(".window");
    new ResizeObserver(() => this.window.clientWidth && this.fit()).observe(this.window);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  // Decoding waits until someone looks closely.
  values() {
    const decode = async ([side, picture]) => [side, await Values.of(picture)];
    this.decoded ??= Promise.all(Object.entries(this.pictures).map(decode)).then(Object.fromEntries);
    return this.decoded;
  }

  addPane(caption) {
    const pane = fromTemplate("pane");
    pane.querySelector("figcaption").textContent = caption;
    this.find(".panes").append(pane);
    this.connectPointer(pane.querySelector(".window"));
    return pane;
  }

  addLayer(pane, side) {
    const layer = element("div", "layer");
    const image = Object.assign(new Image(), { src: this.pictures[side].planes.color });
    image.alt = this.labels[side];
    layer.append(image);
    pane.querySelector(".window").append(layer);
    this.layers.push({ layer, side, image });
    return layer;
  }

  addSlider() {
    const pane = this.addPane(this.labels.expected), divider = element("div", "divider");
    const left = this.addLayer(pane, "expected"), right = this.addLayer(pane, "actual");
    const slider = Object.assign(element("input", "slider"), { type: "range", step: "any" });
    slider.ariaLabel = "Where one picture gives way to the other";
    slider.oninput = () => {
      left.style.clipPath = `inset(0 ${100 - slider.value}% 0 0)`;
      right.style.clipPath = `inset(0 0 0 ${slider.value}%)`;
      divider.style.left = `${slider.value}%`;
    };
    slider.oninput();
    pane.querySelector(".window").append(divider);
    pane.querySelector("figcaption").append(slider, this.labels.actual);
  }

  connectButtons() {
    const zoom = (factor) =>
      this.zoom(factor, this.window.clientWidth / 2, this.window.clientHeight / 2);
    this.find(".zoom-in").onclick = () => zoom(2);
    this.find(".zoom-out").onclick = () => zoom(0.5);
    this.find(".fit").onclick = () => this.fit();
    this.find(".find").hidden = !this.box;
    this.find(".find").onclick = () => {
      const [x, y, width, height] = this.box;
      this.frame(x - 2, y - 2, width + 4, height + 4);
    };
    this.find(".show-ids").hidden = !Object.values(this.pictures).some((p) => p.planes.ids);
    this.find(".show-ids input").onchange = (event) => this.showIds(event.target);
  }

  connectPointer(frame) {
    const where = (event) => {
      const bounds = frame.getBoundingClientRect();
      return [event.clientX - bounds.left, event.clientY - bounds.top];
    };
    let grip; // from the picture's corner to the pointer, while dragging
    frame.onpointerdown = (event) => {
      grip = [event.clientX - this.left, event.clientY - this.top];
      frame.setPointerCapture(event.pointerId);
    };
    frame.onlostpointercapture = () => (grip = undefined);
    frame.onpointermove = (event) => {
      if (grip) {
        this.show(this.scale, event.clientX - grip[0], event.clientY - grip[1]);
      }
      this.inspect(...where(event));
    };
    frame.ondblclick = (event) => this.zoom(event.shiftKey ? 0.25 : 4, ...where(event));
    frame.onwheel = (event) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.zoom(event.deltaY < 0 ? 1.25 : 0.8, ...where(event));
      }
    };
  }

  async showIds(checkbox) {
    const values = await this.values();
    for (const { layer, side, image } of this.layers) {
      layer.replaceChildren(checkbox.checked && values[side].ids ? values[side].paintIds() : image);
    }
    this.show(this.scale, this.left, this.top);
  }

  fit() {
    this.frame(0, 0, this.width, this.height);
  }

  // Once pixels are large enough to see, a whole scale keeps them all one size.
  frame(x, y, width, height) {
    const { clientWidth, clientHeight } = this.window;
    const most = Math.min(clientWidth / width, clientHeight / height, MAX_SCALE);
    const scale = most < 2 ? most : Math.floor(most);
    this.show(scale, Math.round(clientWidth / 2 - (x + width / 2) * scale),
              Math.round(clientHeight / 2 - (y + height / 2) * scale));
  }

  // Keeps the point (x, y) of the window where it is.
  zoom(factor, x, y) {
    const scale = Math.min(Math.max(this.scale * factor, 1 / MAX_SCALE), MAX_SCALE);
    const ratio = scale / this.scale;
    this.show(scale, x - (x - this.left) * ratio, y - (y - this.top) * ratio);
  }

  show(scale, left, top) {
    Object.assign(this, { scale, left, top });
    this.find(".scale").textContent = `${Math.round(scale * 100)}%`;
    for (const { layer, side } of this.layers) {
      this.cover(layer.firstChild, 0, 0, this.pictures[side].width, this.pictures[side].height);
    }
    this.root.querySelectorAll(".cursor").forEach((cursor) => (cursor.hidden = true));
  }

  // Lays an element over a rectangle of pixels.
  cover(node, x, y, width, height) {
    Object.assign(node.style, {
      left: `${this.left + x * this.scale}px`,
      top: `${this.top + y * this.scale}px`,
      width: `${width * this.scale}px`,
      height: `${height * this.scale}px`,
    });
  }

  async inspect(windowX, windowY) {
    const x = Math.floor((windowX - this.left) / this.scale);
    const y = Math.floor((windowY - this.top) / this.scale);
    for (const cursor of this.root.querySelectorAll(".cursor")) {
      cursor.hidden = false;
      this.cover(cursor, x, y, 1, 1);
    }
    const { difference, ...sides } = await this.values();
    let heading = `(${x}, ${y})`;
    if (difference?.contains(x, y)) {
      const [r, g, b] = difference.colorAt(y * difference.width + x);
      const entry = this.legend.find(({ color }) => color === ((r << 16) | (g << 8) | b));
      heading += entry ? `  ${entry.name}` : "";
    }
    const room = Math.max(this.labels.expected.length, this.labels.actual.length) + 2;
    const lines = Object.entries(sides).map(
      ([side, values]) => this.labels[side].padEnd(room) + values.describe(x, y));
    this.find(".readout").textContent = [heading, ...lines].join("\n");
  }
}
