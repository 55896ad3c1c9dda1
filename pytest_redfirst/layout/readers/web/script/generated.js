// Text that is in no text node: that of form controls, `::before` and `::after`.

function extentOf(characters, {font, scale}) {
  const advance = characters.reduce((sum, each) => sum + font.glyph(each).width, 0);
  return [scale * advance, scale * (font.ascent + font.descent)];
}

// A form control's text is in no node, so it is set here as the browser sets it.
function addControl(element, style, box, context) {
  const isSelect = element.localName === "select";
  const isButton = /^(button|submit|reset)$/.test(element.type);
  if (
    isSelect
      ? element.multiple || element.size > 1
      : !isButton && !/^(text|search|email|url|tel|number|password)$/.test(element.type)
  )
    return;
  let text = isSelect ? element.selectedOptions[0]?.label : element.value;
  if (element.type === "password") text = "•".repeat(text.length);
  const type = typeOf(text || isSelect ? style : getComputedStyle(element, "::placeholder"), context);
  text ||= element.placeholder;
  if (!type || !text?.trim()) return;
  const inner = paddingBox(box, style, context);
  const content = contentBox(box, style, context);
  const characters = charactersOf(text, type);
  const [long, tall] = extentOf(characters, type);
  const isAtEnd = style.textAlign === "right" || (style.textAlign === "start" && style.direction === "rtl");
  const left =
    content[0] +
    Math.max(0, width(content) - long) * (style.textAlign === "center" ? 0.5 : isAtEnd) -
    element.scrollLeft;
  const top = content[1] + (isSelect ? Math.max(0, height(content) - tall) : height(content) - tall) / 2;
  const {window, clip, cutters} = context.view;
  const view = {
    window: isSelect || isButton ? window : within(window, [content[0], -1e9, content[2], 1e9]),
    clip: within(clip, inner),
    cutters: [[inner, context.node], ...cutters],
  };
  addLine([left, top, left + long, top + tall], characters, type, {...context, view, holder: NO_HOLDER});
}

// `::before` and `::after` have no rectangles. One that is positioned can be placed from its style. Of any
// other, only a missing glyph is noted, at the start or end of its element.
function addGenerated(element, which, box, outer) {
  const style = getComputedStyle(element, which);
  const {content} = style;
  if (content === "none" || content === "normal" || style.display === "none") return;
  const text = content
    .match(/^"((?:[^"\\]|\\.)*)"(?: \/|$)/s)?.[1]
    .replace(
      /\\([0-9a-f]{1,6}) ?|\\(.)/gs,
      (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)),
    );
  if (!text?.trim()) return;
  const context = {
    ...outer,
    opacity: outer.opacity * style.opacity,
    holder: NO_HOLDER,
    node: {parent: outer.node, suffix: which},
  };
  const type = typeOf(style, context);
  if (!type) return;
  const characters = charactersOf(text.trim(), type);
  const [long, tall] = extentOf(characters, type);
  const isPlaced =
    style.position === "absolute" &&
    outer.container &&
    style.transform === "none" &&
    (style.translate || "none") === "none";
  if (isPlaced && /\p{L}/u.test(text)) {
    const scale = scaleOf(context.matrix);
    const left = outer.container[0] + scale * (pixels(style.left) + pixels(style.marginLeft));
    const top = outer.container[1] + scale * (pixels(style.top) + pixels(style.marginTop));
    let own = [left, top, left + scale * pixels(style.width), top + scale * pixels(style.height)];
    if (style.boxSizing === "content-box") {
      const inner = contentBox(own, style, context);
      own = [left, top, 2 * own[2] - left - width(inner), 2 * own[3] - top - height(inner)];
    }
    stack(element, style, context, outer, false);
    // A tooltip that is made in CSS shows an attribute of its element.
    const isTooltip = hovered.has(element) && [...element.attributes].some(({value}) => value === text);
    if (isTooltip || isNamedOverlay(element)) context.layer = ++layers;
    addBox(style, own, context, OWN);
    const inner = contentBox(own, style, context);
    const y = (inner[1] + inner[3] - tall) / 2;
    if (Math.abs(width(inner) - long) < 0.2 * long && height(inner) < 2 * tall) {
      addLine([inner[0], y, inner[2], y + tall], characters, {...type, isSecret: context.isBlurred}, context);
    }
  }
  const lacking = characters.find((character) => type.font.glyph(character).isMissing);
  if (lacking) {
    const left = (which === "::before") === (style.direction === "rtl") ? box[2] - long : box[0];
    const shown = visiblePart([left, box[1], left + long, box[1] + tall], context);
    if (!isEmpty(shown)) add("missing", {box: shown, character: lacking}, context, INLINE);
  }
}
