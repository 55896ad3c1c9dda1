// Reads the page into the geometry that `model.py` describes. Until `stored` moves them, boxes are counted
// from the corner of the viewport.

const found = {texts: [], shapes: [], pictures: [], missing: []};
const margins = [];
const topGroup = newGroup();
const hovered = new Set(document.querySelectorAll(":hover"));
const body = document.body || root;
const isRightToLeft = getComputedStyle(body).direction === "rtl";
// The overflow of the root, or else of the body, is that of the viewport.
const scroller = getComputedStyle(root).overflow === "visible" ? body : root;
let viewport, pageBox, area, animated;
let layers = 0;

function stored(item) {
  const moved = (box) =>
    box.map((side, index) => rounded(Math.max(-1e6, Math.min(1e6, side - area[index % 2]))));
  const {node, cutter, image, ...fields} = item;
  fields.name = node.name ??= selector(node);
  fields.box = moved(item.box);
  if (cutter) fields.clip_name = selector(cutter);
  if (item.clip) fields.clip = moved(item.clip);
  if (item.corners) fields.corners = item.corners.map(moved);
  if (item.baseline) fields.baseline -= area[1];
  for (const key of ["size", "baseline", "opacity", "stretch"]) fields[key] &&= rounded(fields[key]);
  for (const key of ["layer", "colour"]) fields[key] ||= undefined;
  if (fields.opacity === 1) fields.opacity = undefined;
  return fields;
}

function read() {
  const sizer = document.scrollingElement || root;
  viewport = [0, 0, sizer.clientWidth, sizer.clientHeight];
  const size = ["Width", "Height"].map((side) =>
    Math.max(...[root, body].flatMap((each) => [each["scroll" + side], each["offset" + side] || 0])),
  );
  // A right-to-left page overflows to the left of its origin.
  const left = -scrollX - (isRightToLeft ? size[0] - width(viewport) : 0);
  pageBox = [left, -scrollY, left + size[0], size[1] - scrollY];
  const [x, y, right, bottom] = boxOf((target ?? root).getBoundingClientRect(), {x: 0, y: 0});
  area = isWholePage
    ? pageBox
    : [Math.floor(x + 1e-3), Math.floor(y + 1e-3), Math.ceil(right - 1e-3), Math.ceil(bottom - 1e-3)];
  const canScroll = !/hidden|clip/.test(getComputedStyle(scroller).overflowX);
  const edges = canScroll ? pageBox : [0, pageBox[1], viewport[2], pageBox[3]];
  const view = {window: EVERYWHERE, clip: edges, cutters: []};
  const context = {
    view,
    absoluteView: view,
    fixedView: {...view, window: [-1e9, viewport[1], 1e9, viewport[3]], clip: [0, -1e9, viewport[2], 1e9]},
    group: topGroup,
    stacking: topGroup,
    matrix: new DOMMatrix(),
    origin: {x: 0, y: 0},
    opacity: 1,
    holder: NO_HOLDER,
    isTarget: isWholePage,
  };
  visit(root, context, newNode(root, {}, 0, false));
  markKin();
  numberInPaintOrder(topGroup);
  for (const picture of found.pictures.filter((each) => each.image)) {
    const meets = (text) => text.order < picture.order && !isEmpty(within(text.box, picture.box));
    if (found.texts.some(meets)) picture.opacity *= 2 * opacityOf(picture.image);
  }
  const geometry = {medium: "web", right_to_left: isRightToLeft, box: [0, 0, width(area), height(area)]};
  for (const [list, items] of Object.entries(found)) geometry[list] = items.map(stored);
  const placed = (box) => stored({box, node: {name: ""}}).box;
  if (isWholePage) geometry.margins = margins.map(placed);
  if (isWholePage && canScroll && sizer.scrollWidth > sizer.clientWidth + 1) {
    geometry.viewport = placed([-scrollX, pageBox[1], viewport[2] - scrollX, pageBox[3]]);
  }
  return geometry;
}

// One string crosses to Python several times faster than the objects would.
const answer = () =>
  withoutAnimations((endless) => {
    animated = endless;

    const loading = stillLoading();
    return JSON.stringify(loading ? {loading} : {fingerprint: fingerprint(), geometry: read()});
  });
