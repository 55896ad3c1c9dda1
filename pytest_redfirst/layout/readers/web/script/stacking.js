// Paint order, and what is meant to lie over the page.
//
// A group is a stacking context, or an element that CSS paints as if it were one. It has a list for each
// step of painting, which holds items and further groups.

const [OWN, BELOW, BLOCKS, FLOATS, INLINE, ABOVE] = [0, 1, 2, 3, 4, 5];

function newGroup(parent, step, z = 0) {
  const group = {steps: [[], [], [], [], [], []], z};
  parent?.steps[step].push(group);
  return group;
}

function numberInPaintOrder(group, next = 0) {
  for (const step of [BELOW, ABOVE]) group.steps[step].sort((a, b) => a.z - b.z);
  for (const entry of group.steps.flat()) {
    if (entry.steps) next = numberInPaintOrder(entry, next);
    else entry.order = next++;
  }
  return next;
}

// Sets the groups in which the element's children are painted, and gives the step for its own box.
function stack(element, style, context, outer, isTransformed) {
  const {position, zIndex, display} = style;
  const isItem = outer.laysOutItems;
  const hasZ = zIndex !== "auto" && (position !== "static" || isItem);
  if (position !== "static" && position !== "relative" && isInTopLayer(element)) {
    context.group = context.stacking = newGroup(topGroup, ABOVE, Number.MAX_SAFE_INTEGER);
  } else if (
    hasZ ||
    isTransformed ||
    position === "fixed" ||
    position === "sticky" ||
    style.opacity < 1 ||
    style.isolation === "isolate"
  ) {
    const z = hasZ ? Number(zIndex) : 0;
    context.group = context.stacking = newGroup(outer.stacking, z < 0 ? BELOW : ABOVE, z);
  } else if (position !== "static") {
    context.group = newGroup(outer.stacking, ABOVE);
  } else if (isItem || display.startsWith("inline-")) {
    context.group = newGroup(outer.group, INLINE);
  } else if (style.cssFloat !== "none") {
    context.group = newGroup(outer.group, FLOATS);
  } else {
    return display === "inline" ? INLINE : BLOCKS;
  }
  return OWN;
}

const TOP_LAYER =
  [":modal", ":popover-open"].filter((each) => CSS.supports(`selector(${each})`)).join() || ":not(*)";
const isInTopLayer = (element) => element.matches(TOP_LAYER);

const OVERLAY_ROLES = /^(alert|alertdialog|dialog|listbox|menu|status|tooltip)$/;
const OVERLAY_NAMES =
  /modal|dialog|drop-?down|menu|tool-?tip|pop(over|up|per)|toast|snackbar|drawer|off-?canvas|overlay|backdrop/i;

function isOverlay(element, style, box) {
  const {position} = style;
  if (position === "static" || position === "relative") return false;
  const isBar = width(box) > 0.9 * width(viewport) && height(box) < 0.4 * height(viewport);
  if (position !== "absolute") {
    // What a fixed or sticky thing hides is lost only if no scrolling brings it out.
    const isAtTop = box[1] - viewport[1] < viewport[3] - box[3];
    const isColumn = height(box) > 0.9 * height(viewport);
    const canScroll = isAtTop ? scrollY > 0 : viewport[3] < pageBox[3] - 1;
    if (position === "sticky" || (canScroll && !isColumn) || holds(box, viewport)) return true;
    if (isColumn) return width(box) > width(viewport) / 2 || isNamedOverlay(element);
    if (isBar) return !isAtTop && isNamedOverlay(element);
    return Math.max(width(box), height(box)) > 80 || isNamedOverlay(element);
  }
  const floats = style.boxShadow !== "none" && paintOf(style.backgroundColor).alpha > 0.9 && height(box) > 48;
  return floats || isNamedOverlay(element) || element.querySelectorAll("a, li").length > 1;
}

const isNamedOverlay = (element) =>
  element.localName === "dialog" ||
  isInTopLayer(element) ||
  OVERLAY_ROLES.test(element.getAttribute("role")) ||
  OVERLAY_NAMES.test(`${element.getAttribute("class")} ${element.id}`);
