// Puts one defect into any web page, at a place chosen by `seed`. Returns the box of what it changed, in
// the page's coordinates, or null if the page has no fit place.
([defect, seed]) => {
  const rect = (element) => element.getBoundingClientRect();
  const style = (element) => getComputedStyle(element);
  const set = (element, css) =>
    (element.style.cssText += ";transition:none;" + css.replaceAll(";", " !important;"));
  const inkOf = (element) => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return range;
  };
  const lineCount = (element) =>
    new Set([...inkOf(element).getClientRects()].map((each) => Math.round(each.bottom / 8))).size;
  const isOnTop = (element) => {
    const {left, top, width, height} = rect(element);
    const isInView =
      width > 8 &&
      height > 8 &&
      left >= 0 &&
      top >= 0 &&
      left + width <= innerWidth &&
      top + height <= innerHeight;
    const hit = isInView && document.elementFromPoint(left + width / 2, top + height / 2);
    return hit && element.contains(hit) && element.checkVisibility({opacityProperty: true});
  };
  const isPainted = (element) =>
    !/, 0\)$/.test(style(element).backgroundColor) || parseFloat(style(element).borderLeftWidth) > 0;

  const all = [...document.body.querySelectorAll("*")].filter(
    (each) => each instanceof HTMLElement && isOnTop(each),
  );
  const texts = all.filter((each) =>
    [...each.childNodes].some((node) => node.nodeType === 3 && /\p{L}{4}/u.test(node.data)),
  );
  const plain = texts.filter((each) => !each.children.length && !/select|textarea/.test(each.localName));
  const labels = plain.filter((each) => lineCount(each) === 1 && each.innerText.length >= 6);
  const paragraphs = texts.filter(
    (each) =>
      style(each).display === "block" && lineCount(each) >= 2 && !each.querySelector("p, div, ul, br"),
  );
  const pictures = all.filter(
    (each) => each.naturalWidth > 40 && rect(each).height > 30 && !/svg/.test(each.currentSrc),
  );
  const alike = (element) =>
    [...element.parentElement.children].filter(
      (each) =>
        each.localName === element.localName && each.className === element.className && rect(each).height,
    );
  const inLine = (side) =>
    all.filter((each) => {
      const others = alike(each);
      const isBox = style(each).display !== "inline" && !style(each).display.startsWith("table");
      return (
        isBox &&
        each.innerText.trim() &&
        others.length >= 3 &&
        others.every((other) => Math.abs(rect(other)[side] - rect(each)[side]) < 0.5)
      );
    });
  const asBlock = (element) => (style(element).display === "inline" ? "display:inline-block;" : "");

  const seeds = {
    "clipped-narrow": [
      labels.filter((each) => !style(each).display.startsWith("table")),
      (each) => {
        const width = 0.7 * inkOf(each).getBoundingClientRect().width;
        set(
          each,
          `${asBlock(each)}box-sizing:content-box;flex:none;min-width:0;width:${width}px;padding-right:0;white-space:nowrap;overflow:hidden;text-overflow:clip;`,
        );
      },
    ],
    "clipped-short": [
      paragraphs,
      (each) => {
        const line = inkOf(each).getBoundingClientRect().height / lineCount(each);
        set(
          each,
          `box-sizing:content-box;height:${1.5 * line}px;min-height:0;padding-bottom:0;overflow:hidden;`,
        );
      },
    ],
    "clipped-spill": [
      labels.filter(
        (each) =>
          isPainted(each) && rect(each).width < 220 && !/^(inline|table.*)$/.test(style(each).display),
      ),
      (each) => {
        set(each, `box-sizing:border-box;flex:none;width:${rect(each).width}px;white-space:nowrap;`);
        each.textContent = "Einstellungen speichern und das Fenster schließen";
      },
    ],
    "clipped-wide": [
      paragraphs.filter((each) => each.innerText.length > 220),
      (each) => set(each, "white-space:nowrap;"),
    ],
    "overlap-leading": [paragraphs, (each) => set(each, "line-height:0.5;")],
    "overlap-moved": [
      labels,
      (each) => {
        const from = inkOf(each).getBoundingClientRect();
        const distance = (other) => Math.hypot(rect(other).left - from.left, rect(other).top - from.top);
        const nearest = labels
          .filter((other) => other.innerText !== each.innerText)
          .sort((a, b) => distance(a) - distance(b))[0];
        const to = inkOf(nearest ?? each).getBoundingClientRect();
        set(each, `${asBlock(each)}translate:${to.left - from.left + 9}px ${to.top - from.top + 3}px;`);
      },
    ],
    "overlap-badge": [
      labels,
      (each) => {
        const {left, top, width, height} = inkOf(each).getBoundingClientRect();
        const badge = document.body.appendChild(document.createElement("span"));
        badge.textContent = "New";
        set(
          badge,
          "position:absolute;left:0;top:0;z-index:99999;background:#c33;color:#fff;padding:2px 8px;border-radius:9px;font:12px sans-serif;",
        );
        set(
          badge,
          `translate:${left + width / 2 - rect(badge).left}px ${top + height / 2 - 9 - rect(badge).top}px;`,
        );
      },
    ],
    "legible-tiny": [plain, (each) => set(each, "font-size:6px;")],
    "legible-glyph": [labels, (each) => each.prepend("\u{F0412} ")],
    "legible-broken": [
      pictures,
      (each) => {
        set(each, `width:${rect(each).width}px;height:${rect(each).height}px;`);
        each.removeAttribute("srcset");
        each.src = "no-such-picture.png";
      },
    ],
    "aligned-row": [inLine("top"), (each) => set(each, "translate:0 5px;")],
    "aligned-column": [inLine("left"), (each) => set(each, "translate:6px 0;")],
    "stretched-picture": [
      pictures,
      (each) => {
        const width = rect(each).width;
        set(
          each,
          `object-fit:fill;max-height:none;width:${width}px;height:${(0.7 * width * each.naturalHeight) / each.naturalWidth}px;`,
        );
      },
    ],
  };
  const [places, change] = seeds[defect];
  if (!places.length) return null;
  const element = places[seed % places.length];
  const before = rect(element);
  change(element);
  const boxes = [before, rect(element), inkOf(element).getBoundingClientRect()].filter((each) => each.width);
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((each) => each[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((each) => each[side])));
  return [left + scrollX, top + scrollY, right - left, bottom - top];
};
