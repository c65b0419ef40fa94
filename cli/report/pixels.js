// The exact values of a picture. A canvas cannot give them: it premultiplies alpha, and some
// browsers add noise to what is read from it. So the report's own PNGs are decoded here.
"use strict";

function paeth(left, up, corner) {
  const [a, b, c] = [left, up, corner].map((value) => Math.abs(left + up - corner - value));
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

// By PNG filter type.
const PREDICTORS = [() => 0, (left) => left, (_, up) => up, (left, up) => (left + up) >> 1, paeth];

// Takes 8-bit RGB or RGBA without interlacing, and gives RGBA.
async function decodePng(uri) {
  const file = await (await fetch(uri)).arrayBuffer();
  const fields = new DataView(file);
  const width = fields.getUint32(16), height = fields.getUint32(20);
  const channels = fields.getUint8(25) === 6 ? 4 : 3;
  const IDAT = 0x49444154, pieces = [];
  for (let at = 8; at < file.byteLength; at += fields.getUint32(at) + 12) {
    if (fields.getUint32(at + 4) === IDAT) {
      pieces.push(new Uint8Array(file, at + 8, fields.getUint32(at)));
    }
  }
  const stream = new Blob(pieces).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(stream).arrayBuffer());
  const rgba = new Uint8Array(width * height * 4).fill(255), stride = width * 4;
  for (let y = 0, from = 0; y < height; y++) {
    const predict = PREDICTORS[rows[from++]];
    for (let x = 0; x < width; x++) {
      for (let to = y * stride + x * 4, end = to + channels; to < end; to++) {
        const left = x ? rgba[to - 4] : 0, up = y ? rgba[to - stride] : 0;
        rgba[to] = rows[from++] + predict(left, up, x && y ? rgba[to - stride - 4] : 0);
      }
    }
  }
  return rgba;
}

// One picture of a case. Each plane is a PNG: `color`, and optionally `low` (the low bytes of
// 16-bit colour) and `ids`.
class Values {
  static async of(picture) {
    const values = Object.assign(new Values(), picture);
    for (const [name, uri] of Object.entries(picture.planes)) {
      values[name] = await decodePng(uri);
    }
    return values;
  }

  contains(x, y) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  colorAt(index) {
    const high = Array.from(this.color.subarray(index * 4, index * 4 + 4));
    return this.low ? high.map((value, c) => value * 256 + this.low[index * 4 + c]) : high;
  }

  idAt(index) {
    const ids = this.ids, at = index * 4;
    return ids[at] | (ids[at + 1] << 8) | (ids[at + 2] << 16) | ((255 - ids[at + 3]) << 24);
  }

  describe(x, y) {
    if (!this.contains(x, y)) {
      return "outside the picture";
    }
    const index = y * this.width + x, digits = this.low ? 5 : 3;
    let text = "rgba " + this.colorAt(index).map((v) => String(v).padStart(digits)).join(" ");
    if (this.ids) {
      const id = this.idAt(index);
      text += id === -1 ? "   no ID" : `   ID ${id} ${this.names[id] ?? ""}`;
    }
    return text;
  }

  // A canvas with a colour for each ID.
  paintIds() {
    const { width, height } = this, image = new ImageData(width, height);
    const words = new Uint32Array(image.data.buffer);
    for (let i = 0; i < words.length; i++) {
      const id = this.idAt(i), mixed = Math.imul(id + 1, 0x9e3779b1);
      words[i] = id === -1 ? 0 : (mixed ^ (mixed >>> 15)) | 0xff202020;
    }
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }
}
