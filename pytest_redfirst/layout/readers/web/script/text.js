// Lines of text, with the box of their ink. Text that the picture does not show is never returned.

// Ink is measured a character at a time, since a page has few distinct characters and many words, and at one
// size for all. A font's lengths are in pixels at that size.
const MEASURED_SIZE = 64;
// Every system has a font for these, and it is slow to find out what a missing glyph looks like.
const MAY_BE_MISSING = /[^\0-\u024f\u2000-\u206f\s\p{Cf}\p{M}]/u;
const NO_GLYPH = "\u{10FFFD}";

const fontOf = remembered((css) => {
  const measure = remembered((text) => {
    if (pen.css !== css) pen.font = pen.css = css;
    return pen.measureText(text);
  });
  const drawn = remembered((text) => {
    pen.font = pen.css = css;
    pen.clearRect(0, 0, MEASURED_SIZE, MEASURED_SIZE);
    pen.fillStyle = "black";
    pen.fillText(text, 0, 0.8 * MEASURED_SIZE);
    return pen.getImageData(0, 0, MEASURED_SIZE, MEASURED_SIZE).data;
  });
  const looksMissing = (text) =>
    measure(text).width === measure(NO_GLYPH).width &&
    measure(text).actualBoundingBoxAscent === measure(NO_GLYPH).actualBoundingBoxAscent &&
    String(drawn(text)) === String(drawn(NO_GLYPH));
  const glyph = remembered((character) => {
    const {width, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down} = measure(character);
    const isMissing = MAY_BE_MISSING.test(character) && looksMissing(character);
    return {width, up, down, isMissing, isBlank: up + down <= 0 && !isMissing};
  });
  const {fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent} = measure("x");
  return {glyph, ascent, descent};
});

// How the text directly inside an element is set. Null if it cannot be seen.
function typeOf(style, context) {
  const isSvg = context.isSvg;
  let paint = paintOf(isSvg ? style.fill : style.webkitTextFillColor || style.color);
  if (!paint.alpha && (context.paintsText || pixels(style.webkitTextStrokeWidth)))
    paint = {colour: 0, alpha: 1};
  const size = pixels(style.fontSize);
  const opacity = paint.alpha * context.opacity * (isSvg ? style.fillOpacity : 1);
  if (style.visibility !== "visible" || opacity < 0.02 || size < 1 || scaleOf(context.matrix) < 0.02)
    return null;
  return {
    font: fontOf(`${style.fontStyle} ${style.fontWeight} ${MEASURED_SIZE}px ${style.fontFamily}`),
    scale: (scaleOf(context.matrix) * size) / MEASURED_SIZE,
    opacity,
    colour: paint.colour,
    isUpright: style.writingMode.startsWith("horizontal"),
    transform: style.textTransform,
    keepsSpaces: /^(pre|pre-wrap|break-spaces)$/.test(style.whiteSpace),
    isSecret:
      context.isBlurred ||
      (paint.colour === context.ground && !context.isLifted) ||
      (style.webkitTextSecurity || "none") !== "none",
  };
}

function charactersOf(text, type) {
  if (!type.keepsSpaces) text = text.replace(/[ \t\r\n]+/g, " ");
  if (type.transform === "uppercase") text = text.toUpperCase();
  return [...text];
}

function addTextNode(node, type, context) {
  const text = node.data;
  const start = text.search(/\S/);
  const range = node.ownerDocument.createRange();
  range.setStart(node, start);
  range.setEnd(node, text.trimEnd().length);
  const lines = [];
  for (const rect of range.getClientRects()) {
    if (rect.width < 0.1) continue;
    const box = boxOf(rect, context.origin);
    const last = lines.at(-1);
    // Text in two directions, or with an ellipsis, has several rectangles on one line.
    if (
      last &&
      Math.abs(last[1] - box[1]) + Math.abs(last[3] - box[3]) < 1 &&
      box[0] < last[2] + 1 &&
      box[2] > last[0] - 1
    ) {
      [last[0], last[2]] = [Math.min(last[0], box[0]), Math.max(last[2], box[2])];
    } else {
      lines.push(box);
    }
  }
  if (!lines.length) return;
  const pieces = splitAmong(lines, charactersOf(text.trim(), type), type);
  // Where a line ends is estimated. So the word at a break is left out if the line beyond it is hidden.
  const shown = within(within(context.view.window, context.view.clip), area);
  const isHidden = (line) => line && isEmpty(within(line, shown));
  lines.forEach((line, index) => {
    const doubts = pieces.areExact ? [] : [isHidden(lines[index - 1]), isHidden(lines[index + 1])];
    addLine(line, pieces[index], type, context, doubts);
  });
}

// Asking the browser where each line ends takes time that grows with the square of a long text. So the
// characters are shared out by the lines' widths, and each break is moved to the nearest space.
function splitAmong(lines, characters, type) {
  if (lines.length === 1) return [characters];
  const given = type.keepsSpaces ? characters.join("").split("\n").filter(Boolean) : [];
  if (given.length === lines.length)
    return Object.assign(
      given.map((line) => [...line]),
      {areExact: true},
    );
  const widths = characters.map((character) => (character === "\n" ? 0 : type.font.glyph(character).width));
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  let [left, room, start] = [sum(widths), sum(lines.map(width)), 0];
  return lines.map((line, index) => {
    let end = start;
    if (index === lines.length - 1) {
      end = characters.length;
    } else if (index === 0 && height(line) > 1.2 * height(lines[1])) {
      end = 1; // A drop cap.
    } else {
      for (let share = (left * width(line)) / room; end < characters.length && share > widths[end] / 2;)
        share -= widths[end++];
      end +=
        [0, 1, -1, 2, -2, 3, -3, 4, -4].find(
          (step) => end + step > start && /[\s-]/.test(characters[end + step - 1]),
        ) ?? 0;
    }
    const piece = characters.slice(start, end);
    [left, room, start] = [left - sum(widths.slice(start, end)), room - width(line), end];
    while (!type.keepsSpaces && piece.at(-1) === " ") piece.pop();
    return piece;
  });
}

// `line` is the box of the font's whole height, which is far taller than the ink.
function addLine(line, characters, type, context, doubts = []) {
  const {font} = type;
  const glyphs = characters.map(font.glyph);
  let [up, down, advance, first, last] = [-Infinity, -Infinity, 0, null, 0];
  for (const glyph of glyphs) {
    if (!glyph.isBlank)
      [up, down, first, last] = [
        Math.max(up, glyph.up),
        Math.max(down, glyph.down),
        first ?? advance,
        advance + glyph.width,
      ];
    advance += glyph.width;
  }
  if (first === null || !advance) return;
  const angle = type.isUpright ? angleOf(context.matrix) : Math.PI / 2;
  let {scale} = type;
  let box, corners, baseline;
  if (Math.abs(angle) < 0.005) {
    // `::first-letter` and `zoom` change the size without a transform.
    const measured = height(line) / (font.ascent + font.descent);
    if (Math.abs(measured / scale - 1) > 0.25 && height(line) > 4) scale = measured;
    baseline = line[1] + (height(line) * font.ascent) / (font.ascent + font.descent);
    const [before, after] = isRightToLeft ? [0, 0] : [first * scale, (advance - last) * scale];
    box = [line[0] + before, baseline - up * scale, line[2] - after, baseline + down * scale];
  } else {
    corners = turnedInk(
      line,
      angle,
      [font.ascent, font.descent, up, down].map((each) => each * scale),
    );
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }
  const {window, clip, cutters} = context.view;
  const whole = box;
  box = within(box, window);
  const size = MEASURED_SIZE * scale;
  const shown = within(within(box, clip), area);
  const isJustBelow =
    !isEmpty(within(box, [clip[0], clip[3], clip[2], clip[3] + 4 * size])) && !isEmpty(within(clip, area));
  if (isEmpty(box) || (isEmpty(shown) && !(context.isTarget && (isJustBelow || !isEmpty(within(box, clip))))))
    return;
  const isReadable = !type.isSecret && !isEmpty(shown) && height(shown) > 0.2 * height(whole);
  const text = isReadable
    ? shownPart(
        characters,
        glyphs,
        line,
        shown,
        !holds(window, whole) || !holds(area, within(box, clip)),
        doubts,
      )
    : "";
  const item = {box, text, size, baseline, corners, colour: type.colour, opacity: type.opacity};
  item.holder = context.isSvg ? undefined : context.holder;
  if (!holds(clip, [box[0] - size, box[1] - size, box[2] + size, box[3] + 4 * size])) {
    item.clip = clip;
    item.cutter = cutters.find(([band]) => !holds(band, box))?.[1];
  }
  add("texts", item, context, INLINE);
  const lacking = characters.find((character, index) => glyphs[index].isMissing && text.includes(character));
  if (lacking) add("missing", {box: shown, character: lacking, text}, context, INLINE);
}

// The browser gives the upright bounds of a turned line. Its middle and its height fix the line itself.
function turnedInk(line, angle, [ascent, descent, up, down]) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [across, along] = [Math.abs(sin), Math.abs(cos)];
  const tall = ascent + descent;
  const long =
    along > across ? (width(line) - tall * across) / along : (height(line) - tall * along) / across;
  const [x, y, baseline] = [(line[0] + line[2]) / 2, (line[1] + line[3]) / 2, ascent - tall / 2];
  const ink = [
    [-long / 2, baseline - up],
    [long / 2, baseline - up],
    [long / 2, baseline + down],
    [-long / 2, baseline + down],
  ];
  return ink.map(([u, v]) => [x + u * cos - v * sin, y + u * sin + v * cos]);
}

// The characters of a line that the picture shows. A word that a clip cuts in two is kept whole, so that
// a finding can quote it, unless it is long enough to be a secret.
function shownPart(characters, glyphs, line, shown, isMeant, [doubtsStart, doubtsEnd]) {
  let text = characters.join("");
  if (shown[0] > line[0] + 2 || shown[2] < line[2] - 2) {
    const unit = width(line) / glyphs.reduce((sum, glyph) => sum + glyph.width, 0);
    const runsLeft = /^[^\p{L}]*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(text);
    const [from, to] = runsLeft
      ? [line[2] - shown[2], line[2] - shown[0]]
      : [shown[0] - line[0], shown[2] - line[0]];
    let [start, end, position] = [0, 0, 0];
    for (const glyph of glyphs) {
      const middle = position + (glyph.width * unit) / 2;
      [start, end, position] = [start + (middle < from), end + (middle <= to), position + glyph.width * unit];
    }
    let [before, after] = [characters.slice(0, start).join(""), characters.slice(end).join("")];
    text = characters.slice(start, end).join("");
    if (!isMeant) {
      const [head, tail] = [
        before.match(/(?<!\S)\p{L}{0,12}$/u)?.[0] ?? "",
        after.match(/^\p{L}{0,12}[.,!?]?(?!\S)/u)?.[0] ?? "",
      ];
      [before, text, after] = [
        before.slice(0, before.length - head.length),
        head + text + tail,
        after.slice(tail.length),
      ];
    }
    text = (before.trim() ? "…" : "") + text.trim() + (after.trim() ? "…" : "");
  }
  if (doubtsStart) text = text.replace(/^\S+ /, "…");
  if (doubtsEnd) text = text.replace(/ \S+$/, "…");
  return text.trim();
}
