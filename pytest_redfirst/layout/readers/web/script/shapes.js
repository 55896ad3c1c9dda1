// Backgrounds, borders, pictures and the shapes of an SVG.

const visiblePart = (box, {view}) => within(within(box, view.window), view.clip);

function add(list, item, context, step) {
  item.node = context.node;
  item.layer = context.layer;
  context.group.steps[step].push(item);
  found[list].push(item);
  return item;
}

function addShape(box, fields, context, step) {
  const shown = visiblePart(box, context);
  return isEmpty(within(shown, area)) ? null : add("shapes", {box: shown, ...fields}, context, step);
}

// Adds the element's background and border. If they mark out a box, the text inside belongs in it.
function addBox(style, box, context, step) {
  const {colour, alpha} = paintOf(style.backgroundColor);
  const image = style.backgroundImage;
  if (image !== "none" && style.backgroundClip.includes("text")) return void (context.paintsText = true);
  const borders =
    style.borderStyle === "none"
      ? []
      : ["Left", "Top", "Right", "Bottom"].filter(
          (side) => pixels(style[`border${side}Width`]) && paintOf(style[`border${side}Color`]).alpha,
        );
  if (!alpha && image === "none" && !borders.length) return null;
  const isGradient = image.includes("gradient");
  const standsOut =
    borders.length >= 3 ||
    isGradient ||
    (alpha > 0 && (colour !== context.ground || style.boxShadow !== "none"));
  if (alpha || image !== "none")
    [context.ground, context.isLifted] = [alpha === 1 && image === "none" ? colour : null, false];
  // An image, or a gradient with clear parts, may or may not hide what is under it.
  const cover = Math.max(
    alpha,
    image === "none" ? 0 : isGradient && !/rgba|transparent|\//.test(image) ? 1 : 0.5,
  );
  const isRound = Math.min(width(box), height(box)) > 64 && /%|^\d{3}/.test(style.borderTopLeftRadius);
  const isSlanted = Math.abs(Math.sin(2 * angleOf(context.matrix))) > 0.3;
  const form =
    Math.min(width(box), height(box)) <= 3.5
      ? "rule"
      : isRound || isSlanted || context.isIrregular
        ? "path"
        : cover || standsOut
          ? "box"
          : "space";
  const shape = addShape(box, {form, colour, opacity: cover * context.opacity}, context, step);
  if (shape && standsOut && form !== "rule" && style.display !== "inline")
    context.holder = found.shapes.length - 1;
  return shape;
}

function addPicture(element, style, box, context, step) {
  const content = contentBox(box, style, context);
  const shown = visiblePart(content, context);
  if (isEmpty(within(shown, area))) return;
  const item = {box: shown, opacity: context.opacity / 2};
  const source = element.currentSrc || element.getAttribute("src") || "";
  let natural = [element.naturalWidth, element.naturalHeight];
  if (element.localName === "canvas" && opacityOf(element)) natural = [element.width, element.height];
  // An SVG keeps its proportions in any box, and may have no size of its own.
  const isVector = /^data:image\/svg|\.svgz?([?#]|$)/i.test(source);
  if (element.localName === "img" && element.complete && source && !natural[0]) {
    item.broken = Math.min(width(shown), height(shown)) > 4 && !canDraw(element);
  } else if (natural[0] && natural[1] && style.objectFit === "fill" && !isVector) {
    const {a, b, c, d} = context.matrix;
    const laidOut = [
      element.clientWidth - pixels(style.paddingLeft) - pixels(style.paddingRight),
      element.clientHeight - pixels(style.paddingTop) - pixels(style.paddingBottom),
    ];
    item.stretch =
      (laidOut[0] * Math.hypot(a, b) * natural[1]) / (laidOut[1] * Math.hypot(c, d) * natural[0]) || 1;
    if (!(item.stretch > 0.01 && item.stretch < 100)) item.stretch = 1;
  }
  if (
    element.localName === "img" &&
    natural[0] &&
    !isVector &&
    !context.isIrregular &&
    style.objectFit !== "contain"
  ) {
    item.image = element;
  }
  add("pictures", item, context, step === BLOCKS ? INLINE : step);
}

function canDraw(image) {
  try {
    pen.drawImage(image, 0, 0, 1, 1);
    return true;
  } catch {
    return false;
  } finally {
    pen.clearRect(0, 0, 1, 1);
  }
}

// How opaque a picture is. A page may not read one from another origin, which is then taken to be solid.
function opacityOf(image) {
  const own = newPen(8);
  try {
    own.drawImage(image, 0, 0, 8, 8);
    return (
      own
        .getImageData(0, 0, 8, 8)
        .data.reduce((sum, level, index) => sum + (index % 4 === 3 ? level : 0), 0) /
      (64 * 255)
    );
  } catch {
    return getComputedStyle(image).pointerEvents === "none" ? 0.5 : 1;
  }
}

function addSvgShape(element, style, box, context) {
  const fill = paintOf(element.localName === "line" ? "transparent" : style.fill);
  const paint = fill.alpha ? fill : paintOf(style.stroke);
  if (!paint.alpha) return;
  const isBox = element.localName === "rect" && Math.abs(Math.sin(2 * angleOf(context.matrix))) < 0.02;
  const form = Math.min(width(box), height(box)) <= 3.5 ? "rule" : isBox ? "box" : "path";
  const grown = [box[0] - 0.25, box[1] - 0.25, box[2] + 0.25, box[3] + 0.25];
  addShape(
    grown,
    {form, colour: paint.colour, opacity: fill.alpha * style.fillOpacity * context.opacity},
    context,
    INLINE,
  );
}
