// One walk of the rendered tree hands a `context` from each element to its children: the clips, transform,
// opacity and painting group that apply to them.

const UNPAINTED =
  /^(head|script|style|template|noscript|br|wbr|defs|symbol|clipPath|mask|marker|pattern|title|desc|metadata|textPath|math|datalist)$/;
const PICTURES = /^(img|canvas|video|embed|object|image)$/;
const CONTROLS = /^(input|select|textarea|progress|meter|audio)$/;
const SVG_SHAPES = /^(rect|circle|ellipse|line|polyline|polygon|path)$/;

function visit(element, outer, node) {
  const tag = element.localName;
  const style = getComputedStyle(element);
  const {display, position} = style;
  if (display === "none") return false;
  const context = {...outer, node, isTarget: outer.isTarget || element === target};
  if (display === "contents") return (visitChildren(element, style, context), true);
  context.opacity *= style.opacity;
  const box = boxOf(element.getBoundingClientRect(), context.origin);
  const isTransformed = transform(element, style, context);
  if (position === "absolute" || position === "fixed") {
    context.view = position === "fixed" || isInTopLayer(element) ? outer.fixedView : outer.absoluteView;
    [context.holder, context.isLifted] = [NO_HOLDER, true];
  }
  clipSelf(style, box, context);
  if (context.opacity < 0.02) return true;
  if (isOverlay(element, style, box)) context.layer = ++layers;
  const step = stack(element, style, context, outer, isTransformed);
  if (tag === "dialog" && isInTopLayer(element)) addShape(viewport, {opacity: 0.5}, context, OWN);
  if (style.visibility === "visible") paint(element, style, box, context, outer, step);
  clipChildren(element, style, box, context);
  if (position !== "static" || isTransformed)
    [context.absoluteView, context.container] = [context.view, paddingBox(box, style, context)];
  if (isTransformed) context.fixedView = context.view;
  context.laysOutItems = display.endsWith("flex") || display.endsWith("grid");
  context.packsAtEnd = context.laysOutItems && /end|right/.test(style.alignItems + style.justifyItems);
  context.isFlushEnd = /right|end/.test(style.textAlign);
  context.isSvg = element.namespaceURI.endsWith("svg") && tag !== "foreignObject";
  if (tag === "iframe") visitFrame(element, contentBox(box, style, context), context);
  else if (PICTURES.test(tag) || CONTROLS.test(tag) || isSkipped(element, style)) return true;
  else if (tag !== "svg" || element.querySelector("text, foreignObject")) {
    if (!context.isSvg) addGenerated(element, "::before", box, context);
    visitChildren(element, style, context);
    if (!context.isSvg) addGenerated(element, "::after", box, context);
  }
  return true;
}

// With `content-visibility`, what is far from the viewport has a made-up size and is not painted.
function isSkipped(element, {contentVisibility}) {
  return (
    contentVisibility === "hidden" ||
    (contentVisibility === "auto" &&
      element.firstElementChild?.checkVisibility({contentVisibilityAuto: true}) === false)
  );
}

// Brings the context's matrix up to date, and says whether the element is the frame of its fixed children.
function transform(element, style, context) {
  const {transform, rotate = "none", scale = "none", translate = "none", filter} = style;
  if (filter.includes("blur")) context.isBlurred = true;
  if (element.getScreenCTM) {
    const {a = 1, b = 0, c = 0, d = 1} = element.getScreenCTM() ?? {};
    context.matrix = new DOMMatrix([a, b, c, d, 0, 0]);
    return element.localName === "svg" && transform !== "none";
  }
  if (transform === "none" && rotate === "none" && scale === "none")
    return translate !== "none" || filter !== "none";
  const turn = /^\S+deg$/.test(rotate) ? parseFloat(rotate) : 0;
  const [across, down = across] = scale === "none" ? [1] : scale.split(" ").map(Number);
  context.matrix = context.matrix.rotate(turn).scale(across, down).multiply(new DOMMatrix(transform));
  // The back of a card that flips is turned away from the reader.
  if (context.matrix.m33 < 0 && style.backfaceVisibility === "hidden") context.opacity = 0;
  return true;
}

function paint(element, style, box, context, outer, step) {
  const tag = element.localName;
  if (outer.isSvg) return SVG_SHAPES.test(tag) && addSvgShape(element, style, box, context);
  // The background of the root, or else of the body, fills the whole picture and is no box.
  if (element === root || (element === document.body && context.ground === undefined)) {
    const {colour, alpha} = paintOf(style.backgroundColor);
    if (alpha || style.backgroundImage !== "none")
      context.ground = style.backgroundImage === "none" ? colour : null;
    else if (element !== root) context.ground = 0xffffff;
    return;
  }
  const isWrapped = style.display === "inline" && element.getClientRects().length > 1;
  const shape = isWrapped ? void (context.ground = null) : addBox(style, box, context, step);
  noteKin(element, style, box, shape, context, outer);
  if (PICTURES.test(tag)) addPicture(element, style, box, context, step);
  if (tag === "input" || tag === "select") addControl(element, style, box, context);
  if (
    /^(header|footer|nav)$/.test(tag) &&
    height(box) < height(viewport) / 5 &&
    !element.closest("main, article, section")
  )
    margins.push(box);
}

function visitChildren(element, style, context) {
  let children = element.shadowRoot?.childNodes ?? element.childNodes;
  if (element.localName === "slot" && element.assignedNodes().length) children = element.assignedNodes();
  // What a closed <details> holds has rectangles all the same.
  if (element.localName === "details" && !element.open)
    children = element.querySelectorAll(":scope > summary");
  let [type, index, followsContent] = [undefined, 0, false];
  for (const child of children) {
    if (child.nodeType === Node.ELEMENT_NODE) {
      index += 1;
      if (UNPAINTED.test(child.localName)) continue;
      const node = newNode(child, context.node, children === element.childNodes ? index : 0, followsContent);
      followsContent = visit(child, context, node) || followsContent;
    } else if (child.nodeType === Node.TEXT_NODE && /\S/.test(child.data)) {
      if (type === undefined) type = typeOf(style, context);
      if (type) addTextNode(child, type, context);
      followsContent = true;
    }
  }
}

// A frame from another origin cannot be read, and stays a box.
function visitFrame(frame, content, outer) {
  const inner = frame.contentDocument?.documentElement;
  if (!inner || scaleOf(outer.matrix) !== 1) return;
  const view = {...outer.view, window: within(outer.view.window, content)};
  const group = newGroup(outer.group, INLINE);
  const context = {
    ...outer,
    view,
    absoluteView: view,
    fixedView: view,
    group,
    stacking: group,
    holder: NO_HOLDER,
  };
  context.origin = {x: content[0], y: content[1]};
  if (frame.contentDocument.body) visitChildren(inner, getComputedStyle(inner), context);
}
