// Reads a web page into the geometry that `model.py` describes. It uses only standard DOM calls, so it
// runs in Chromium, Firefox and WebKit. Boxes are [left, top, right, bottom].
//
// One walk of the rendered tree hands a `context` from each element to its children: the clips, transform,
// opacity and painting group that apply to them. Text that the picture does not show is never returned.
(target, request) => {
  const EVERYWHERE = [-1e9, -1e9, 1e9, 1e9];
  const NO_HOLDER = -1;
  const root = document.documentElement;
  const isWholePage = request.wholePage;

  // ---- Boxes and colours

  const within = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
  const width = box => box[2] - box[0];
  const height = box => box[3] - box[1];
  const isEmpty = box => !(box[2] > box[0] && box[3] > box[1]);
  const holds = (a, b) => a[0] <= b[0] + 0.5 && a[1] <= b[1] + 0.5 && a[2] >= b[2] - 0.5 && a[3] >= b[3] - 0.5;
  const boxOf = (rect, {x, y}) => [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y];
  const rounded = value => Math.round(value * 100) / 100;
  const pixels = value => parseFloat(value) || 0;
  const scaleOf = matrix => Math.hypot(matrix.c, matrix.d);
  const angleOf = matrix => Math.atan2(matrix.b, matrix.a);

  function inset(box, style, before, after, context) {
    const scale = scaleOf(context.matrix);
    const by = side => pixels(style[before + side + after]) * scale;
    return [box[0] + by('Left'), box[1] + by('Top'), box[2] - by('Right'), box[3] - by('Bottom')];
  }
  const paddingBox = (box, style, context) => inset(box, style, 'border', 'Width', context);
  const contentBox = (box, style, context) => inset(paddingBox(box, style, context), style, 'padding', '', context);

  function remembered(compute) {
    const known = new Map();
    return key => {
      if (!known.has(key)) known.set(key, compute(key));
      return known.get(key);
    };
  }

  function newPen(size) {
    const canvas = document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas');
    canvas.width = canvas.height = size;
    return canvas.getContext('2d', {willReadFrequently: true});
  }
  const pen = newPen(48);

  // A computed colour may be in any colour space, and a canvas converts them all.
  const paintOf = remembered(css => {
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = 'transparent';
    pen.fillStyle = css;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    return {colour: (red << 16) | (green << 8) | blue, alpha: alpha / 255};
  });

  // ---- Whether the page has come to rest

  function* scopes(scope) {
    yield scope;
    for (const element of scope.querySelectorAll('*')) {
      const inner = element.shadowRoot || element.contentDocument;
      if (inner) yield* scopes(inner);
    }
  }

  // As Playwright does for the screenshot: animations that end are ended, and endless ones are taken off.
  function withoutAnimations(action) {
    const endless = [];
    for (const scope of allScopes) {
      for (const animation of scope.getAnimations()) {
        if (!animation.effect || !animation.playbackRate) continue;
        if (Number.isFinite(animation.effect.getComputedTiming().endTime)) animation.finish();
        else if (animation.timeline instanceof DocumentTimeline) endless.push(animation);
      }
    }
    const paused = endless.filter(animation => animation.playState === 'paused');
    endless.forEach(animation => animation.cancel());
    try {
      return action(new Set(endless.map(animation => animation.effect.target)));
    } finally {
      endless.forEach(animation => animation.play());
      paused.forEach(animation => animation.pause());
    }
  }

  function stillLoading() {
    if (document.readyState === 'loading') return 'its HTML is still loading';
    for (const scope of allScopes) {
      if (scope.fonts?.status === 'loading') return 'a font is still loading';
      for (const image of scope.querySelectorAll('img')) {
        const counts = image.loading !== 'lazy' && (isWholePage || target.contains(image));
        if (counts && !image.complete && image.getClientRects().length) return 'a picture is still loading';
      }
    }
    return '';
  }

  // A hash of every element's place and of all text, which is much quicker to make than the geometry.
  function fingerprint() {
    let hash = 0;
    const add = number => (hash = (Math.imul(hash, 31) + number) | 0);
    for (const scope of allScopes) {
      for (const element of scope.querySelectorAll('*')) {
        const rect = element.getBoundingClientRect();
        add(rect.left * 4), add(rect.top * 4), add(rect.width * 4), add(rect.height * 4);
      }
      const text = (scope.body || scope).textContent || '';
      for (let index = 0; index < text.length; index++) add(text.charCodeAt(index));
    }
    return hash;
  }

  // ---- Paint order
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
    const hasZ = zIndex !== 'auto' && (position !== 'static' || isItem);
    if (position !== 'static' && position !== 'relative' && isInTopLayer(element)) {
      context.group = context.stacking = newGroup(topGroup, ABOVE, Number.MAX_SAFE_INTEGER);
    } else if (hasZ || isTransformed || position === 'fixed' || position === 'sticky' || style.opacity < 1 || style.isolation === 'isolate') {
      const z = hasZ ? Number(zIndex) : 0;
      context.group = context.stacking = newGroup(outer.stacking, z < 0 ? BELOW : ABOVE, z);
    } else if (position !== 'static') {
      context.group = newGroup(outer.stacking, ABOVE);
    } else if (isItem || display.startsWith('inline-')) {
      context.group = newGroup(outer.group, INLINE);
    } else if (style.cssFloat !== 'none') {
      context.group = newGroup(outer.group, FLOATS);
    } else {
      return display === 'inline' ? INLINE : BLOCKS;
    }
    return OWN;
  }

  const TOP_LAYER = [':modal', ':popover-open'].filter(each => CSS.supports(`selector(${each})`)).join() || ':not(*)';
  const isInTopLayer = element => element.matches(TOP_LAYER);

  // ---- What is meant to lie over the page

  const OVERLAY_ROLES = /^(alert|alertdialog|dialog|listbox|menu|status|tooltip)$/;
  const OVERLAY_NAMES = /modal|dialog|drop-?down|menu|tool-?tip|pop(over|up|per)|toast|snackbar|drawer|off-?canvas|overlay|backdrop/i;

  function isOverlay(element, style, box) {
    const {position} = style;
    if (position === 'static' || position === 'relative') return false;
    const isBar = width(box) > 0.9 * width(viewport) && height(box) < 0.4 * height(viewport);
    if (position !== 'absolute') {
      // What a fixed or sticky thing hides is lost only if no scrolling brings it out.
      const isAtTop = box[1] - viewport[1] < viewport[3] - box[3];
      const isColumn = height(box) > 0.9 * height(viewport);
      const canScroll = isAtTop ? scrollY > 0 : viewport[3] < pageBox[3] - 1;
      if (position === 'sticky' || (canScroll && !isColumn) || holds(box, viewport)) return true;
      if (isColumn) return width(box) > width(viewport) / 2 || isNamedOverlay(element);
      if (isBar) return !isAtTop && isNamedOverlay(element);
      return true;
    }
    const floats = style.boxShadow !== 'none' && paintOf(style.backgroundColor).alpha > 0.9 && height(box) > 48;
    return floats || isNamedOverlay(element) || element.querySelectorAll('a, li').length > 1;
  }

  const isNamedOverlay = element =>
    element.localName === 'dialog' ||
    isInTopLayer(element) ||
    OVERLAY_ROLES.test(element.getAttribute('role')) ||
    OVERLAY_NAMES.test(`${element.getAttribute('class')} ${element.id}`);

  // ---- Clips
  //
  // A `clip` cuts text off. A `window` hides it on purpose: the reader can scroll, or is shown an ellipsis.

  function clipChildren(element, style, box, context) {
    const {overflowX, overflowY, display} = style;
    if ((overflowX === 'visible' && overflowY === 'visible') || element === scroller || element === root) return;
    if ((display === 'inline' && element.localName !== 'svg') || display.startsWith('table-row')) return;
    const inner = paddingBox(box, style, context);
    // Text for screen readers is kept in a box of one pixel.
    if (Math.min(width(inner), height(inner)) <= 2) return void (context.view = {...context.view, window: [0, 0, 0, 0]});
    const isMeant = [
      (style.textOverflow !== 'clip' && !/flex|grid/.test(display)) || element.scrollLeft !== 0 || hasSlides(element, inner, context),
      pixels(style.webkitLineClamp) > 0 || element.scrollTop !== 0,
    ];
    const view = (context.view = {...context.view});
    [overflowX, overflowY].forEach((overflow, axis) => {
      if (overflow === 'visible') return;
      const band = [...EVERYWHERE];
      [band[axis], band[axis + 2]] = [inner[axis], inner[axis + 2]];
      const kind = overflow === 'auto' || overflow === 'scroll' || isMeant[axis] ? 'window' : 'clip';
      view[kind] = within(view[kind], band);
      if (kind === 'clip') view.cutters = [[band, context.node], ...view.cutters];
    });
  }

  // A carousel or a ticker shows a part of a long strip, which a transform moves.
  function hasSlides(element, inner, context) {
    if (element.scrollWidth < 1.2 * element.clientWidth) return false;
    const strip = element.firstElementChild;
    if (!strip) return false;
    const style = getComputedStyle(strip);
    return animated.has(strip) || style.transform !== 'none' || /carousel|slider|swiper|slick|marquee|ticker/i.test(element.className + strip.className);
  }

  // `clip`, `clip-path` and masks are never there by accident.
  function clipSelf(style, box, context) {
    let window;
    if (style.position === 'absolute' && style.clip.startsWith('rect')) {
      const [top, right, bottom, left] = style.clip.slice(5).split(/,? /).map(parseFloat);
      window = [box[0] + (left || 0), box[1] + (top || 0), isNaN(right) ? box[2] : box[0] + right, isNaN(bottom) ? box[3] : box[1] + bottom];
    } else if (style.clipPath !== 'none' || (style.maskImage || 'none') !== 'none') {
      window = /^(inset\((50|100)%|circle\(0(px|%)|polygon\(0px 0px, 0px 0px)/.test(style.clipPath) ? [0, 0, 0, 0] : box;
      context.isIrregular = true;
    } else {
      return;
    }
    if (Math.min(width(window), height(window)) <= 2) context.opacity = 0;
    for (const key of ['view', 'absoluteView', 'fixedView']) {
      context[key] = {...context[key], window: within(context[key].window, window)};
    }
  }

  // ---- Text

  // Ink is measured a character at a time, since a page has few distinct characters and many words.
  const fontOf = remembered(css => {
    const measure = text => {
      if (pen.css !== css) pen.font = pen.css = css;
      return pen.measureText(text);
    };
    const drawn = text => {
      measure(text);
      pen.clearRect(0, 0, 48, 48);
      pen.fillStyle = 'black';
      pen.fillText(text, 4, 36);
      return pen.getImageData(0, 0, 48, 48).data.join();
    };
    const noGlyph = measure('\u{10FFFD}');
    const glyph = remembered(character => {
      const {width, actualBoundingBoxAscent: up, actualBoundingBoxDescent: down} = measure(character);
      const mayLack = character > '\xa0' && width === noGlyph.width && up === noGlyph.actualBoundingBoxAscent;
      const isMissing = mayLack && !/[\s\p{Cf}\p{M}]/u.test(character) && drawn(character) === drawn('\u{10FFFD}');
      return {width, up, down, isMissing, isBlank: up + down <= 0};
    });
    const {fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent} = measure('x');
    return {glyph, ascent, descent};
  });

  // How the text directly inside an element is set. Null if it cannot be seen.
  function typeOf(style, context) {
    const isSvg = context.isSvg;
    let paint = paintOf(isSvg ? style.fill : style.webkitTextFillColor || style.color);
    if (!paint.alpha && (context.paintsText || pixels(style.webkitTextStrokeWidth))) paint = {colour: 0, alpha: 1};
    const size = pixels(style.fontSize);
    const opacity = paint.alpha * context.opacity * (isSvg ? style.fillOpacity : 1);
    if (style.visibility !== 'visible' || opacity < 0.02 || size < 1 || scaleOf(context.matrix) < 0.02) return null;
    return {
      font: fontOf(`${style.fontStyle} ${style.fontWeight} ${size}px ${style.fontFamily}`),
      size,
      opacity,
      colour: paint.colour,
      isUpright: style.writingMode.startsWith('horizontal'),
      transform: style.textTransform,
      keepsSpaces: /^(pre|pre-wrap|break-spaces)$/.test(style.whiteSpace),
      isSecret: context.isBlurred || (paint.colour === context.ground && !context.isLifted) || (style.webkitTextSecurity || 'none') !== 'none',
    };
  }

  function charactersOf(text, type) {
    if (!type.keepsSpaces) text = text.replace(/[ \t\r\n]+/g, ' ');
    if (type.transform === 'uppercase') text = text.toUpperCase();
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
      if (last && Math.abs(last[1] - box[1]) + Math.abs(last[3] - box[3]) < 1 && box[0] < last[2] + 1 && box[2] > last[0] - 1) {
        [last[0], last[2]] = [Math.min(last[0], box[0]), Math.max(last[2], box[2])];
      } else {
        lines.push(box);
      }
    }
    if (!lines.length) return;
    const pieces = splitAmong(lines, charactersOf(text.trim(), type), type);
    // Where a line ends is estimated. So the word at a break is left out if the line beyond it is hidden.
    const shown = within(within(context.view.window, context.view.clip), area);
    const isHidden = line => line && isEmpty(within(line, shown));
    lines.forEach((line, index) => {
      const doubts = pieces.areExact ? [] : [isHidden(lines[index - 1]), isHidden(lines[index + 1])];
      addLine(line, pieces[index], type, context, doubts);
    });
  }

  // Asking the browser where each line ends takes time that grows with the square of a long text. So the
  // characters are shared out by the lines' widths, and each break is moved to the nearest space.
  function splitAmong(lines, characters, type) {
    if (lines.length === 1) return [characters];
    const given = type.keepsSpaces ? characters.join('').split('\n').filter(Boolean) : [];
    if (given.length === lines.length) return Object.assign(given.map(line => [...line]), {areExact: true});
    const widths = characters.map(character => (character === '\n' ? 0 : type.font.glyph(character).width));
    const sum = values => values.reduce((a, b) => a + b, 0);
    let [left, room, start] = [sum(widths), sum(lines.map(width)), 0];
    return lines.map((line, index) => {
      let end = start;
      if (index === lines.length - 1) {
        end = characters.length;
      } else if (index === 0 && height(line) > 1.2 * height(lines[1])) {
        end = 1; // A drop cap.
      } else {
        for (let share = (left * width(line)) / room; end < characters.length && share > widths[end] / 2; ) share -= widths[end++];
        end += [0, 1, -1, 2, -2, 3, -3, 4, -4].find(step => end + step > start && /[\s-]/.test(characters[end + step - 1])) ?? 0;
      }
      const piece = characters.slice(start, end);
      [left, room, start] = [left - sum(widths.slice(start, end)), room - width(line), end];
      while (!type.keepsSpaces && piece.at(-1) === ' ') piece.pop();
      return piece;
    });
  }

  // `line` is the box of the font's whole height, which is far taller than the ink.
  function addLine(line, characters, type, context, doubts = []) {
    const {font} = type;
    const glyphs = characters.map(font.glyph);
    let [up, down, advance, first, last] = [-Infinity, -Infinity, 0, null, 0];
    for (const glyph of glyphs) {
      if (!glyph.isBlank) [up, down, first, last] = [Math.max(up, glyph.up), Math.max(down, glyph.down), first ?? advance, advance + glyph.width];
      advance += glyph.width;
    }
    if (first === null || !advance) return;
    const angle = type.isUpright ? angleOf(context.matrix) : Math.PI / 2;
    let scale = scaleOf(context.matrix);
    let box, corners, baseline;
    if (Math.abs(angle) < 0.005) {
      // `::first-letter` and `zoom` change the size without a transform.
      const measured = height(line) / (font.ascent + font.descent);
      if (Math.abs(measured / scale - 1) > 0.25) scale = measured;
      baseline = line[1] + (height(line) * font.ascent) / (font.ascent + font.descent);
      const [before, after] = isRightToLeft ? [0, 0] : [first * scale, (advance - last) * scale];
      box = [line[0] + before, baseline - up * scale, line[2] - after, baseline + down * scale];
    } else {
      corners = turnedInk(line, angle, [font.ascent, font.descent, up, down].map(each => each * scale));
      const [xs, ys] = [0, 1].map(axis => corners.map(corner => corner[axis]));
      box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
    }
    const {window, clip, cutters} = context.view;
    const whole = box;
    box = within(box, window);
    const size = type.size * scale;
    const shown = within(within(box, clip), area);
    const isJustBelow = !isEmpty(within(box, [clip[0], clip[3], clip[2], clip[3] + 4 * size])) && !isEmpty(within(clip, area));
    if (isEmpty(box) || (isEmpty(shown) && !(context.isTarget && (isJustBelow || !isEmpty(within(box, clip)))))) return;
    const isReadable = !type.isSecret && !isEmpty(shown) && height(shown) > 0.2 * height(whole);
    const text = isReadable ? shownPart(characters, glyphs, line, shown, !holds(window, whole) || !holds(area, within(box, clip)), doubts) : '';
    const item = {box, text, size, baseline, corners, colour: type.colour, opacity: type.opacity};
    item.holder = context.isSvg ? undefined : context.holder;
    if (!holds(clip, [box[0] - size, box[1] - size, box[2] + size, box[3] + 4 * size])) {
      item.clip = clip;
      item.cutter = cutters.find(([band]) => !holds(band, box))?.[1];
    }
    add('texts', item, context, INLINE);
    const lacking = characters.find((character, index) => glyphs[index].isMissing && text.includes(character));
    if (lacking) add('missing', {box: shown, character: lacking, text}, context, INLINE);
  }

  // The browser gives the upright bounds of a turned line. Its middle and its height fix the line itself.
  function turnedInk(line, angle, [ascent, descent, up, down]) {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const [across, along] = [Math.abs(sin), Math.abs(cos)];
    const tall = ascent + descent;
    const long = along > across ? (width(line) - tall * across) / along : (height(line) - tall * along) / across;
    const [x, y, baseline] = [(line[0] + line[2]) / 2, (line[1] + line[3]) / 2, ascent - tall / 2];
    const ink = [[-long / 2, baseline - up], [long / 2, baseline - up], [long / 2, baseline + down], [-long / 2, baseline + down]];
    return ink.map(([u, v]) => [x + u * cos - v * sin, y + u * sin + v * cos]);
  }

  // The characters of a line that the picture shows. A word that a clip cuts in two is kept whole, so that
  // a finding can quote it, unless it is long enough to be a secret.
  function shownPart(characters, glyphs, line, shown, isMeant, [doubtsStart, doubtsEnd]) {
    let text = characters.join('');
    if (shown[0] > line[0] + 2 || shown[2] < line[2] - 2) {
      const unit = width(line) / glyphs.reduce((sum, glyph) => sum + glyph.width, 0);
      const runsLeft = /^[^\p{L}]*[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(text);
      const [from, to] = runsLeft ? [line[2] - shown[2], line[2] - shown[0]] : [shown[0] - line[0], shown[2] - line[0]];
      let [start, end, position] = [0, 0, 0];
      for (const glyph of glyphs) {
        const middle = position + (glyph.width * unit) / 2;
        [start, end, position] = [start + (middle < from), end + (middle <= to), position + glyph.width * unit];
      }
      let [before, after] = [characters.slice(0, start).join(''), characters.slice(end).join('')];
      text = characters.slice(start, end).join('');
      if (!isMeant) {
        const [head, tail] = [before.match(/(?<!\S)\p{L}{0,12}$/u)?.[0] ?? '', after.match(/^\p{L}{0,12}[.,!?]?(?!\S)/u)?.[0] ?? ''];
        [before, text, after] = [before.slice(0, before.length - head.length), head + text + tail, after.slice(tail.length)];
      }
      text = (before.trim() ? '…' : '') + text.trim() + (after.trim() ? '…' : '');
    }
    if (doubtsStart) text = text.replace(/^\S+ /, '…');
    if (doubtsEnd) text = text.replace(/ \S+$/, '…');
    return text.trim();
  }

  // A form control's text is in no node, so it is set here as the browser sets it.
  function addControl(element, style, box, context) {
    const isSelect = element.localName === 'select';
    const isButton = /^(button|submit|reset)$/.test(element.type);
    if (isSelect ? element.multiple || element.size > 1 : !isButton && !/^(text|search|email|url|tel|number|password)$/.test(element.type)) return;
    let text = isSelect ? element.selectedOptions[0]?.label : element.value;
    if (element.type === 'password') text = '•'.repeat(text.length);
    const type = typeOf(text || isSelect ? style : getComputedStyle(element, '::placeholder'), context);
    text ||= element.placeholder;
    if (!type || !text?.trim()) return;
    const inner = paddingBox(box, style, context);
    const content = contentBox(box, style, context);
    const characters = charactersOf(text, type);
    const scale = scaleOf(context.matrix);
    const long = scale * characters.reduce((sum, each) => sum + type.font.glyph(each).width, 0);
    const tall = scale * (type.font.ascent + type.font.descent);
    const isAtEnd = style.textAlign === 'right' || (style.textAlign === 'start' && style.direction === 'rtl');
    const left = content[0] + Math.max(0, width(content) - long) * (style.textAlign === 'center' ? 0.5 : isAtEnd) - element.scrollLeft;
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
    if (content === 'none' || content === 'normal' || style.display === 'none') return;
    const text = content.match(/^"((?:[^"\\]|\\.)*)"(?: \/|$)/s)?.[1].replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gs, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)));
    if (!text?.trim()) return;
    const context = {...outer, opacity: outer.opacity * style.opacity, holder: NO_HOLDER, node: {parent: outer.node, suffix: which}};
    const type = typeOf(style, context);
    if (!type) return;
    const characters = charactersOf(text.trim(), type);
    const scale = scaleOf(context.matrix);
    const long = scale * characters.reduce((sum, each) => sum + type.font.glyph(each).width, 0);
    const tall = scale * (type.font.ascent + type.font.descent);
    const isPlaced = style.position === 'absolute' && outer.container && style.transform === 'none' && (style.translate || 'none') === 'none';
    if (isPlaced && /\p{L}/u.test(text)) {
      const left = outer.container[0] + scale * (pixels(style.left) + pixels(style.marginLeft));
      const top = outer.container[1] + scale * (pixels(style.top) + pixels(style.marginTop));
      let own = [left, top, left + scale * pixels(style.width), top + scale * pixels(style.height)];
      if (style.boxSizing === 'content-box') {
        const inner = contentBox(own, style, context);
        own = [left, top, 2 * own[2] - left - width(inner), 2 * own[3] - top - height(inner)];
      }
      stack(element, style, context, outer, false);
      if (isOverlay(element, style, own) || element.matches(':hover')) context.layer = ++layers;
      addBox(style, own, context, OWN);
      const inner = contentBox(own, style, context);
      const y = (inner[1] + inner[3] - tall) / 2;
      if (Math.abs(width(inner) - long) < 0.2 * long && height(inner) < 2 * tall) {
        addLine([inner[0], y, inner[2], y + tall], characters, {...type, isSecret: context.isBlurred}, context);
      }
    }
    const lacking = characters.find(character => type.font.glyph(character).isMissing);
    if (lacking) {
      const left = (which === '::before') === (style.direction === 'rtl') ? box[2] - long : box[0];
      const shown = visiblePart([left, box[1], left + long, box[1] + tall], context);
      if (!isEmpty(shown)) add('missing', {box: shown, character: lacking}, context, INLINE);
    }
  }

  // ---- Shapes and pictures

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
    return isEmpty(within(shown, area)) ? null : add('shapes', {box: shown, ...fields}, context, step);
  }

  // Adds the element's background and border. If they mark out a box, the text inside belongs in it.
  function addBox(style, box, context, step) {
    const {colour, alpha} = paintOf(style.backgroundColor);
    const image = style.backgroundImage;
    if (image !== 'none' && style.backgroundClip.includes('text')) return void (context.paintsText = true);
    const borders = style.borderStyle === 'none' ? [] : ['Left', 'Top', 'Right', 'Bottom'].filter(side => pixels(style[`border${side}Width`]) && paintOf(style[`border${side}Color`]).alpha);
    if (!alpha && image === 'none' && !borders.length) return null;
    const isGradient = image.includes('gradient');
    const standsOut = borders.length >= 3 || isGradient || (alpha > 0 && (colour !== context.ground || style.boxShadow !== 'none'));
    if (alpha || image !== 'none') [context.ground, context.isLifted] = [alpha === 1 && image === 'none' ? colour : null, false];
    // An image, or a gradient with clear parts, may or may not hide what is under it.
    const cover = Math.max(alpha, image === 'none' ? 0 : isGradient && !/rgba|transparent|\//.test(image) ? 1 : 0.5);
    const isRound = Math.min(width(box), height(box)) > 64 && /%|^\d{3}/.test(style.borderTopLeftRadius);
    const isSlanted = Math.abs(Math.sin(2 * angleOf(context.matrix))) > 0.3;
    const form = Math.min(width(box), height(box)) <= 3.5 ? 'rule' : isRound || isSlanted || context.isIrregular ? 'path' : cover || standsOut ? 'box' : 'space';
    const shape = addShape(box, {form, colour, opacity: cover * context.opacity}, context, step);
    if (shape && standsOut && form !== 'rule' && style.display !== 'inline') context.holder = found.shapes.length - 1;
    return shape;
  }

  function addPicture(element, style, box, context, step) {
    const content = contentBox(box, style, context);
    const shown = visiblePart(content, context);
    if (isEmpty(within(shown, area))) return;
    const item = {box: shown, opacity: context.opacity / 2};
    const source = element.currentSrc || element.getAttribute('src') || '';
    let natural = [element.naturalWidth, element.naturalHeight];
    if (element.localName === 'canvas') natural = [element.width, element.height];
    // An SVG keeps its proportions in any box, and may have no size of its own.
    const isVector = /^data:image\/svg|\.svgz?([?#]|$)/i.test(source);
    if (element.localName === 'img' && element.complete && source && !natural[0]) {
      item.broken = Math.min(width(shown), height(shown)) > 4 && !canDraw(element);
    } else if (natural[0] && natural[1] && style.objectFit === 'fill' && !isVector) {
      const {a, b, c, d} = context.matrix;
      const laidOut = [
        element.clientWidth - pixels(style.paddingLeft) - pixels(style.paddingRight),
        element.clientHeight - pixels(style.paddingTop) - pixels(style.paddingBottom),
      ];
      item.stretch = (laidOut[0] * Math.hypot(a, b) * natural[1]) / (laidOut[1] * Math.hypot(c, d) * natural[0]) || 1;
      if (!(item.stretch > 0.01 && item.stretch < 100)) item.stretch = 1;
    }
    if (element.localName === 'img' && natural[0] && !isVector && !context.isIrregular && style.objectFit !== 'contain') {
      item.image = element;
    }
    add('pictures', item, context, step === BLOCKS ? INLINE : step);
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
      return own.getImageData(0, 0, 8, 8).data.reduce((sum, level, index) => sum + (index % 4 === 3 ? level : 0), 0) / (64 * 255);
    } catch {
      return getComputedStyle(image).pointerEvents === 'none' ? 0.5 : 1;
    }
  }

  function addSvgShape(element, style, box, context) {
    const fill = paintOf(element.localName === 'line' ? 'transparent' : style.fill);
    const paint = fill.alpha ? fill : paintOf(style.stroke);
    if (!paint.alpha) return;
    const isBox = element.localName === 'rect' && Math.abs(Math.sin(2 * angleOf(context.matrix))) < 0.02;
    const form = Math.min(width(box), height(box)) <= 3.5 ? 'rule' : isBox ? 'box' : 'path';
    const grown = [box[0] - 0.25, box[1] - 0.25, box[2] + 0.25, box[3] + 0.25];
    addShape(grown, {form, colour: paint.colour, opacity: fill.alpha * style.fillOpacity * context.opacity}, context, INLINE);
  }

  // ---- Like things
  //
  // Elements are alike if they have one tag and one class, and either one parent or, where their place does not
  // depend on what stands before them, parents that are alike.

  const lineages = new Map();

  function noteKin(element, style, box, shape, context, outer) {
    const {node} = context;
    const {display, position} = style;
    const isCell = display === 'table-cell';
    const key = `${node.parent.lineage?.id} ${element.localName} ${isCell && element.cellIndex} ${element.getAttribute('class')}`;
    if (!lineages.has(key)) lineages.set(key, {id: lineages.size, byParent: new Map()});
    node.lineage = lineages.get(key);
    const isPlacedByText = display === 'inline' ? element.localName !== 'img' : display.startsWith('inline') && outer.isFlushEnd;
    const isPlacedFreely = position === 'absolute' || position === 'fixed' || style.cssFloat === 'right' || outer.packsAtEnd;
    const isSeen = shape || element.firstChild || element.localName === 'img';
    if (isPlacedByText || isPlacedFreely || !isSeen || (display.startsWith('table-') && !isCell)) return;
    if (!holds(visiblePart(box, context), box) || hovered.has(element)) return;
    // A box that is not painted is seen only by what it holds.
    const isPainted = shape && shape.form !== 'space' && !isCell;
    const member = {
      shape: isPainted && shape,
      box: isPainted ? box : contentBox(box, style, context),
      context: {...context},
      isLeading: isCell || !node.followsContent || (display === 'block' && 'form' in element),
    };
    const {byParent} = node.lineage;
    if (!byParent.has(node.parent)) byParent.set(node.parent, []);
    byParent.get(node.parent).push(member);
  }

  function markKin() {
    const groups = [];
    for (const {byParent} of lineages.values()) {
      const siblings = [...byParent.values()];
      groups.push(...siblings, siblings.filter(each => each.length === 1 && each[0].isLeading).flat());
    }
    groups.filter(members => members.length >= 3).forEach((members, index) => {
      for (const {shape, box, context} of members) {
        const marked = shape || addShape(box, {form: 'space', opacity: 0}, context, INLINE);
        if (marked) marked.kin = String(index);
      }
    });
  }

  // ---- Selectors

  const uses = new Map();

  function newNode(element, parent, index, followsContent) {
    const classes = [...element.classList].slice(0, 2).map(each => '.' + CSS.escape(each)).join('');
    const id = element.getAttribute('id');
    const own = element.localName + (id ? '#' + CSS.escape(id) : classes);
    uses.set(own, (uses.get(own) || 0) + 1);
    parent.childNames ??= new Map();
    parent.childNames.set(own, (parent.childNames.get(own) || 0) + 1);
    return {own, parent, index, followsContent};
  }

  // The last few steps of a path that starts at an element with a name of its own.
  function selector(node, steps = 4) {
    if (node.suffix) return selector(node.parent) + node.suffix;
    if (uses.get(node.own) === 1 || !node.parent.own) return node.own;
    const step = node.parent.childNames.get(node.own) > 1 && node.index ? `${node.own}:nth-child(${node.index})` : node.own;
    return steps === 1 ? step : `${selector(node.parent, steps - 1)} > ${step}`;
  }

  // ---- The walk

  const UNPAINTED = /^(head|script|style|template|noscript|br|wbr|defs|symbol|clipPath|mask|marker|pattern|title|desc|metadata|textPath|math|datalist)$/;
  const PICTURES = /^(img|canvas|video|embed|object|image)$/;
  const CONTROLS = /^(input|select|textarea|progress|meter|audio)$/;
  const SVG_SHAPES = /^(rect|circle|ellipse|line|polyline|polygon|path)$/;

  function visit(element, outer, node) {
    const tag = element.localName;
    const style = getComputedStyle(element);
    const {display, position} = style;
    if (display === 'none') return false;
    const context = {...outer, node, isTarget: outer.isTarget || element === target};
    if (display === 'contents') return visitChildren(element, style, context), true;
    context.opacity *= style.opacity;
    const box = boxOf(element.getBoundingClientRect(), context.origin);
    const isTransformed = transform(element, style, context);
    if (position === 'absolute' || position === 'fixed') {
      context.view = position === 'fixed' || isInTopLayer(element) ? outer.fixedView : outer.absoluteView;
      [context.holder, context.isLifted] = [NO_HOLDER, true];
    }
    clipSelf(style, box, context);
    if (context.opacity < 0.02) return true;
    if (isOverlay(element, style, box)) context.layer = ++layers;
    const step = stack(element, style, context, outer, isTransformed);
    if (tag === 'dialog' && isInTopLayer(element)) addShape(viewport, {opacity: 0.5}, context, OWN);
    if (style.visibility === 'visible') paint(element, style, box, context, outer, step);
    clipChildren(element, style, box, context);
    if (position !== 'static' || isTransformed) [context.absoluteView, context.container] = [context.view, paddingBox(box, style, context)];
    if (isTransformed) context.fixedView = context.view;
    context.laysOutItems = display.endsWith('flex') || display.endsWith('grid');
    context.packsAtEnd = context.laysOutItems && /end|right/.test(style.alignItems + style.justifyItems);
    context.isFlushEnd = /right|end/.test(style.textAlign);
    context.isSvg = element.namespaceURI.endsWith('svg') && tag !== 'foreignObject';
    if (tag === 'iframe') visitFrame(element, contentBox(box, style, context), context);
    else if (PICTURES.test(tag) || CONTROLS.test(tag) || style.contentVisibility === 'hidden') return true;
    else if (tag !== 'svg' || element.querySelector('text, foreignObject')) {
      if (!context.isSvg) addGenerated(element, '::before', box, context);
      visitChildren(element, style, context);
      if (!context.isSvg) addGenerated(element, '::after', box, context);
    }
    return true;
  }

  // Brings the context's matrix up to date, and says whether the element is the frame of its fixed children.
  function transform(element, style, context) {
    const {transform, rotate = 'none', scale = 'none', translate = 'none', filter} = style;
    if (filter.includes('blur')) context.isBlurred = true;
    if (element.getScreenCTM) {
      const {a = 1, b = 0, c = 0, d = 1} = element.getScreenCTM() ?? {};
      context.matrix = new DOMMatrix([a, b, c, d, 0, 0]);
      return element.localName === 'svg' && transform !== 'none';
    }
    if (transform === 'none' && rotate === 'none' && scale === 'none') return translate !== 'none' || filter !== 'none';
    const turn = /^\S+deg$/.test(rotate) ? parseFloat(rotate) : 0;
    const [across, down = across] = scale === 'none' ? [1] : scale.split(' ').map(Number);
    context.matrix = context.matrix.rotate(turn).scale(across, down).multiply(new DOMMatrix(transform));
    // The back of a card that flips is turned away from the reader.
    if (context.matrix.m33 < 0 && style.backfaceVisibility === 'hidden') context.opacity = 0;
    return true;
  }

  function paint(element, style, box, context, outer, step) {
    const tag = element.localName;
    if (outer.isSvg) return SVG_SHAPES.test(tag) && addSvgShape(element, style, box, context);
    // The background of the root, or else of the body, fills the whole picture and is no box.
    if (element === root || (element === document.body && context.ground === undefined)) {
      const {colour, alpha} = paintOf(style.backgroundColor);
      if (alpha || style.backgroundImage !== 'none') context.ground = style.backgroundImage === 'none' ? colour : null;
      else if (element !== root) context.ground = 0xffffff;
      return;
    }
    const isWrapped = style.display === 'inline' && element.getClientRects().length > 1;
    const shape = isWrapped ? void (context.ground = null) : addBox(style, box, context, step);
    noteKin(element, style, box, shape, context, outer);
    if (PICTURES.test(tag)) addPicture(element, style, box, context, step);
    if (tag === 'input' || tag === 'select') addControl(element, style, box, context);
    if (/^(header|footer|nav)$/.test(tag) && height(box) < height(viewport) / 5 && !element.closest('main, article, section')) margins.push(box);
  }

  function visitChildren(element, style, context) {
    let children = element.shadowRoot?.childNodes ?? element.childNodes;
    if (element.localName === 'slot' && element.assignedNodes().length) children = element.assignedNodes();
    // What a closed <details> holds has rectangles all the same.
    if (element.localName === 'details' && !element.open) children = element.querySelectorAll(':scope > summary');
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
    const context = {...outer, view, absoluteView: view, fixedView: view, group, stacking: group, holder: NO_HOLDER};
    context.origin = {x: content[0], y: content[1]};
    if (frame.contentDocument.body) visitChildren(inner, getComputedStyle(inner), context);
  }

  // ---- The page as a whole. Until `stored` moves them, boxes are counted from the corner of the viewport.

  const allScopes = [...scopes(document)];
  const found = {texts: [], shapes: [], pictures: [], missing: []};
  const margins = [];
  const topGroup = newGroup();
  const hovered = new Set(document.querySelectorAll(':hover'));
  const body = document.body || root;
  const isRightToLeft = getComputedStyle(body).direction === 'rtl';
  // The overflow of the root, or else of the body, is that of the viewport.
  const scroller = getComputedStyle(root).overflow === 'visible' ? body : root;
  let viewport, pageBox, area, animated;
  let layers = 0;

  function stored(item) {
    const moved = box => box.map((side, index) => rounded(Math.max(-1e6, Math.min(1e6, side - area[index % 2]))));
    const {node, cutter, image, ...fields} = item;
    fields.name = node.name ??= selector(node);
    fields.box = moved(item.box);
    if (cutter) fields.clip_name = selector(cutter);
    if (item.clip) fields.clip = moved(item.clip);
    if (item.corners) fields.corners = item.corners.map(moved);
    if (item.baseline) fields.baseline -= area[1];
    for (const key of ['size', 'baseline', 'opacity', 'stretch']) fields[key] &&= rounded(fields[key]);
    for (const key of ['layer', 'colour']) fields[key] ||= undefined;
    if (fields.opacity === 1) fields.opacity = undefined;
    return fields;
  }

  function read() {
    const sizer = document.scrollingElement || root;
    viewport = [0, 0, sizer.clientWidth, sizer.clientHeight];
    const size = ['Width', 'Height'].map(side => Math.max(...[root, body].flatMap(each => [each['scroll' + side], each['offset' + side] || 0])));
    // A right-to-left page overflows to the left of its origin.
    const left = -scrollX - (isRightToLeft ? size[0] - width(viewport) : 0);
    pageBox = [left, -scrollY, left + size[0], size[1] - scrollY];
    const [x, y, right, bottom] = boxOf(target.getBoundingClientRect(), {x: 0, y: 0});
    area = isWholePage ? pageBox : [Math.floor(x + 1e-3), Math.floor(y + 1e-3), Math.ceil(right - 1e-3), Math.ceil(bottom - 1e-3)];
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
    };
    visit(root, context, newNode(root, {}, 0, false));
    markKin();
    numberInPaintOrder(topGroup);
    for (const picture of found.pictures.filter(each => each.image)) {
      const meets = text => text.order < picture.order && !isEmpty(within(text.box, picture.box));
      if (found.texts.some(meets)) picture.opacity *= 2 * opacityOf(picture.image);
    }
    const geometry = {medium: 'web', right_to_left: isRightToLeft, box: [0, 0, width(area), height(area)]};
    for (const [list, items] of Object.entries(found)) geometry[list] = items.map(stored);
    const placed = box => stored({box, node: {name: ''}}).box;
    if (isWholePage) geometry.margins = margins.map(placed);
    if (isWholePage && canScroll && sizer.scrollWidth > sizer.clientWidth + 1) {
      geometry.viewport = placed([-scrollX, pageBox[1], viewport[2] - scrollX, pageBox[3]]);
    }
    return geometry;
  }

  // One string crosses to Python several times faster than the objects would.
  return withoutAnimations(endless => {
    animated = endless;
    if (request.onlyFingerprint) return fingerprint();
    const loading = stillLoading();
    return JSON.stringify(loading ? {loading} : {fingerprint: fingerprint(), geometry: read()});
  });
}
