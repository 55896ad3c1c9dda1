// Whether the page has come to rest.

const allScopes = [...scopes(document)];

function* scopes(scope) {
  yield scope;
  for (const element of scope.querySelectorAll("*")) {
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
  const paused = endless.filter((animation) => animation.playState === "paused");
  endless.forEach((animation) => animation.cancel());
  try {
    return action(new Set(endless.map((animation) => animation.effect.target)));
  } finally {
    endless.forEach((animation) => animation.play());
    paused.forEach((animation) => animation.pause());
  }
}

function stillLoading() {
  if (document.readyState === "loading") return "its HTML is still loading";
  for (const scope of allScopes) {
    if (scope.fonts?.status === "loading") return "a font is still loading";
    for (const image of scope.querySelectorAll("img")) {
      const counts = image.loading !== "lazy" && (isWholePage || target.contains(image));
      if (counts && !image.complete && image.getClientRects().length) return "a picture is still loading";
    }
  }
  return "";
}

// A hash of every element's place and of all text, which is much quicker to make than the geometry.
function fingerprint() {
  let hash = 0;
  const add = (number) => (hash = (Math.imul(hash, 31) + number) | 0);
  for (const scope of allScopes) {
    for (const element of scope.querySelectorAll("*")) {
      const rect = element.getBoundingClientRect();
      (add(rect.left * 4), add(rect.top * 4), add(rect.width * 4), add(rect.height * 4));
    }
    const text = (scope.body || scope).textContent || "";
    for (let index = 0; index < text.length; index++) add(text.charCodeAt(index));
  }
  return String(hash);
}
