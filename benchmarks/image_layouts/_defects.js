// Each defect strikes one thing, picked by the seed from those that are wholly in view.
const inView = (element) => {
  const box = element.getBoundingClientRect();
  const there = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
  return box.width && box.bottom < innerHeight - 20 && box.right < innerWidth && element.contains(there);
};
const pick = (selector, fits = () => true) => {
  const found = [...document.querySelectorAll(selector)].filter((each) => fits(each) && inView(each));
  return found[Math.floor({{ luck.random() }} * found.length)];
};
const label = (pattern = /\w{4}/) => pick("span", (each) => !each.children.length && pattern.test(each.textContent));
const style = (element, rules) => (element.style.cssText += ";" + rules);
const MOVE = "position: relative; {{ luck.choice(['left: 2px', 'top: 2px', 'left: 3px', 'top: -3px']) }}";
const DEFECTS = {
  background: () => style(pick(".panel"), "background: color-mix(in srgb, {{ card }} 95%, {{ ink }})"),
  border: () => style(pick(".panel"), "border-color: transparent"),
  clip: () => style(label(), "clip-path: inset(0 7px 0 0)"),
  colour: () => style(pick("button"), "filter: hue-rotate(50deg)"),
  dashed: () => style(pick("hr"), "border-top-style: dashed"),
  digit: (each = label(/\d/)) =>
    (each.textContent = each.textContent.replace(/\d(?=\D*$)/, (was) => (+was + {{ luck.randint(1, 9) }}) % 10)),
  icon: () => style(pick(".icon"), "visibility: hidden"),
  shift: () => style(label(), MOVE),
  "shifted-panel": () => style(pick(".panel"), MOVE),
  thick: () => style(pick(".panel"), "outline: 1px solid {{ line }}; outline-offset: -2px"),
  "text-colour": () => style(label(), "color: #dc2626"),
  weight: (each = label()) => style(each, `font-weight: ${getComputedStyle(each).fontWeight < 600 ? 700 : 400}`),
};
