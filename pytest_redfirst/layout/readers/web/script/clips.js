// What an element's `overflow`, `clip` and masks hide.
//
// A `clip` cuts text off. A `window` hides it on purpose: the reader can scroll, or is shown an ellipsis.

function clipChildren(element, style, box, context) {
  const {overflowX, overflowY, display} = style;
  if ((overflowX === "visible" && overflowY === "visible") || element === scroller || element === root)
    return;
  if ((display === "inline" && element.localName !== "svg") || display.startsWith("table-row")) return;
  const inner = paddingBox(box, style, context);
  // Text for screen readers is kept in a box of one pixel.
  if (Math.min(width(inner), height(inner)) <= 2)
    return void (context.view = {...context.view, window: [0, 0, 0, 0]});
  const isMeant = [
    (style.textOverflow !== "clip" && !/flex|grid/.test(display)) ||
      element.scrollLeft !== 0 ||
      hasSlides(element, inner, context),
    pixels(style.webkitLineClamp) > 0 || element.scrollTop !== 0,
  ];
  const view = (context.view = {...context.view});
  [overflowX, overflowY].forEach((overflow, axis) => {
    if (overflow === "visible") return;
    const band = [...EVERYWHERE];
    [band[axis], band[axis + 2]] = [inner[axis], inner[axis + 2]];
    const kind = overflow === "auto" || overflow === "scroll" || isMeant[axis] ? "window" : "clip";
    view[kind] = within(view[kind], band);
    if (kind === "clip") view.cutters = [[band, context.node], ...view.cutters];
  });
}

// A carousel or a ticker shows a part of a long strip, which a transform moves.
function hasSlides(element, inner, context) {
  if (element.scrollWidth < 1.2 * element.clientWidth) return false;
  const strip = element.firstElementChild;
  if (!strip) return false;
  const style = getComputedStyle(strip);
  return (
    animated.has(strip) ||
    style.transform !== "none" ||
    /carousel|slider|swiper|slick|marquee|ticker/i.test(element.className + strip.className)
  );
}

// `clip`, `clip-path` and masks are never there by accident.
function clipSelf(style, box, context) {
  let window;
  if (style.position === "absolute" && style.clip.startsWith("rect")) {
    const [top, right, bottom, left] = style.clip.slice(5).split(/,? /).map(parseFloat);
    window = [
      box[0] + (left || 0),
      box[1] + (top || 0),
      isNaN(right) ? box[2] : box[0] + right,
      isNaN(bottom) ? box[3] : box[1] + bottom,
    ];
  } else if (style.clipPath !== "none" || (style.maskImage || "none") !== "none") {
    window = /^(inset\((50|100)%|circle\(0(px|%)|polygon\(0px 0px, 0px 0px)/.test(style.clipPath)
      ? [0, 0, 0, 0]
      : box;
    context.isIrregular = true;
  } else {
    return;
  }
  if (Math.min(width(window), height(window)) <= 2) context.opacity = 0;
  for (const key of ["view", "absoluteView", "fixedView"]) {
    context[key] = {...context[key], window: within(context[key].window, window)};
  }
}
