// Like things, and selectors.
//
// Elements are alike if they have one tag and one class, and either one parent or, where their place does not
// depend on what stands before them, parents that are alike.

const lineages = new Map();

function noteKin(element, style, box, shape, context, outer) {
  const {node} = context;
  const {display, position} = style;
  const isCell = display === "table-cell";
  const key = `${node.parent.lineage?.id} ${element.localName} ${isCell && element.cellIndex} ${element.getAttribute("class")}`;
  if (!lineages.has(key)) lineages.set(key, {id: lineages.size, byParent: new Map()});
  node.lineage = lineages.get(key);
  const isPlacedByText =
    display === "inline" ? element.localName !== "img" : display.startsWith("inline") && outer.isFlushEnd;
  const isPlacedFreely =
    position === "absolute" || position === "fixed" || style.cssFloat === "right" || outer.packsAtEnd;
  const isSeen = shape || element.firstChild || element.localName === "img";
  if (isPlacedByText || isPlacedFreely || !isSeen || (display.startsWith("table-") && !isCell)) return;
  const isLiftedByMouse =
    hovered.has(element) && style.transform !== "none" && style.transitionDuration !== "0s";
  if (!holds(visiblePart(box, context), box) || isLiftedByMouse) return;
  // A box that is not painted is seen only by what it holds.
  const isPainted = shape && shape.form !== "space" && !isCell;
  const member = {
    shape: isPainted && shape,
    // Most elements have no kin, so this waits until it is needed.
    box: () => contentBox(box, style, context),
    context: {...context},
    isLeading: isCell || !node.followsContent || (display === "block" && "form" in element),
  };
  const {byParent} = node.lineage;
  if (!byParent.has(node.parent)) byParent.set(node.parent, []);
  byParent.get(node.parent).push(member);
}

function markKin() {
  const groups = [];
  for (const {byParent} of lineages.values()) {
    const siblings = [...byParent.values()];
    groups.push(...siblings, siblings.filter((each) => each.length === 1 && each[0].isLeading).flat());
  }
  groups
    .filter((members) => members.length >= 3)
    .forEach((members, index) => {
      for (const {shape, box, context} of members) {
        const marked = shape || addShape(box(), {form: "space", opacity: 0}, context, INLINE);
        if (marked) marked.kin = String(index);
      }
    });
}

const uses = new Map();

function newNode(element, parent, index, followsContent) {
  const classes = [...element.classList]
    .slice(0, 2)
    .map((each) => "." + CSS.escape(each))
    .join("");
  const id = element.getAttribute("id");
  const own = element.localName + (id ? "#" + CSS.escape(id) : classes);
  uses.set(own, (uses.get(own) || 0) + 1);
  parent.childNames ??= new Map();
  parent.childNames.set(own, (parent.childNames.get(own) || 0) + 1);
  return {own, parent, index, followsContent};
}

// The last few steps of a path that starts at an element with a name of its own.
function selector(node, steps = 4) {
  if (node.suffix) return selector(node.parent) + node.suffix;
  if (uses.get(node.own) === 1 || !node.parent.own) return node.own;
  const step =
    node.parent.childNames.get(node.own) > 1 && node.index
      ? `${node.own}:nth-child(${node.index})`
      : node.own;
  return steps === 1 ? step : `${selector(node.parent, steps - 1)} > ${step}`;
}
