// Changes the page so that nothing shifts under the eye or the finger. Not every browser anchors its scrolling.
const steady = (() => {
  const AT_REST_MS = 400;
  // Long enough to see that a button is not the one that was there.
  const SECOND_LOOK_MS = 1500;
  const topOf = (element) => element.getBoundingClientRect().top;

  let stirredAt = -Infinity;
  for (const kind of ["pointerdown", "pointerup", "touchmove", "scroll"]) {
    addEventListener(kind, () => (stirredAt = performance.now()), { capture: true, passive: true });
  }
  const atRest = async () => {
    while (performance.now() - stirredAt < AT_REST_MS || document.querySelector("main :is(button, a, label):active")) {
      await new Promise((wake) => setTimeout(wake, AT_REST_MS / 4));
    }
  };

  // Where the eye probably is: the smallest parts in view, from a third of the way down outwards.
  const landmarks = (box, top, height) =>
    [...box.querySelectorAll("*")]
      .filter((element) => [...element.childNodes].some((node) => node.data?.trim()) && element.checkVisibility?.() !== false && inUse.isInView(element))
      .map((element) => [element, Math.abs(topOf(element) - top - height / 3)])
      .sort((one, other) => one[1] - other[1])
      .map(([element]) => element);

  // Gives a function that says how far the first of these that is still shown has moved.
  const watch = (elements, origin = () => 0) => {
    const tops = elements.map((element) => topOf(element) - origin());
    return () => {
      const index = elements.findIndex((element) => element.getClientRects().length);
      return index < 0 ? 0 : topOf(elements[index]) - origin() - tops[index];
    };
  };

  const guardButtons = (main) => {
    const places = () => [...main.querySelectorAll("button")].filter(inUse.isInView).map((button) => [button, button.getBoundingClientRect()]);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const before = places();
    return () => {
      for (const [button, place] of places()) {
        const wereHere = before.filter(([, old]) => overlap(old, place)).map(([old]) => old);
        if (wereHere.some((old) => old !== button)) holdOff(button);
      }
    };
  };

  const holdOff = (control) => {
    control.inert = true;
    setTimeout(() => (control.inert = false), SECOND_LOOK_MS);
  };

  // At the very top, with nothing in use, the page is left to show what has arrived.
  const change = (main, used, alter) => {
    const pinned = used.filter(inUse.isInView);
    const drift = watch([...pinned, ...(scrollY ? landmarks(main, 0, innerHeight) : [])]);
    const boxes = [...main.querySelectorAll("*")].filter((box) => box.scrollTop);
    const drifts = boxes.map((box) => watch(landmarks(box, topOf(box), box.clientHeight), () => topOf(box)));
    const guard = guardButtons(main);
    // A page that grew shorter could not be scrolled to the same place.
    main.style.minHeight = scrollY ? `${innerHeight - topOf(main)}px` : "";
    main.style.paddingTop = "";
    const result = alter();
    boxes.forEach((box, index) => (box.scrollTop += drifts[index]()));
    if (drift() > 0 && topOf(main) < innerHeight) main.style.minHeight = `${innerHeight - topOf(main) + drift()}px`;
    scrollBy({ top: drift(), behavior: "instant" });
    if (pinned.length && drift() < -1) {
      main.style.paddingTop = "1px";
      main.style.paddingTop = `${1 - drift()}px`;
    }
    guard();
    return result;
  };

  return { atRest, change, holdOff };
})();
