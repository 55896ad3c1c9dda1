// Boxes, which are [left, top, right, bottom], and colours.

const EVERYWHERE = [-1e9, -1e9, 1e9, 1e9];
const NO_HOLDER = -1;
const root = document.documentElement;
const isWholePage = !target;

const within = (a, b) => [
  Math.max(a[0], b[0]),
  Math.max(a[1], b[1]),
  Math.min(a[2], b[2]),
  Math.min(a[3], b[3]),
];
const width = (box) => box[2] - box[0];
const height = (box) => box[3] - box[1];
const isEmpty = (box) => !(box[2] > box[0] && box[3] > box[1]);
const holds = (a, b) => a[0] <= b[0] + 0.5 && a[1] <= b[1] + 0.5 && a[2] >= b[2] - 0.5 && a[3] >= b[3] - 0.5;
const boxOf = (rect, {x, y}) => [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y];
const rounded = (value) => Math.round(value * 100) / 100;
const pixels = (value) => parseFloat(value) || 0;
const scaleOf = (matrix) => Math.hypot(matrix.c, matrix.d);
const angleOf = (matrix) => Math.atan2(matrix.b, matrix.a);

function inset(box, style, before, after, context) {
  const scale = scaleOf(context.matrix);
  const by = (side) => pixels(style[before + side + after]) * scale;
  return [box[0] + by("Left"), box[1] + by("Top"), box[2] - by("Right"), box[3] - by("Bottom")];
}
const paddingBox = (box, style, context) => inset(box, style, "border", "Width", context);
const contentBox = (box, style, context) =>
  inset(paddingBox(box, style, context), style, "padding", "", context);

function remembered(compute) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

function newPen(size) {
  const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
  canvas.width = canvas.height = size;
  return canvas.getContext("2d", {willReadFrequently: true});
}
const pen = newPen(64);

// A computed colour may be in any colour space, and a canvas converts them all.
const paintOf = remembered((css) => {
  pen.clearRect(0, 0, 1, 1);
  pen.fillStyle = "transparent";
  pen.fillStyle = css;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  return {colour: (red << 16) | (green << 8) | blue, alpha: alpha / 255};
});
