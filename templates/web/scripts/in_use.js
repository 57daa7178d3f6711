// What someone is reading, typing or choosing, and whether a fresh copy of the page still has a place for it.
const inUse = (() => {
  const FIELDS = "input:not([type=hidden]), textarea, select";
  const REFUSALS = ".notice.bad[role], #refused, #unsent";
  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const isTick = (field) => field.type === "radio" || field.type === "checkbox";

  const opened = new WeakSet();
  document.addEventListener("click", ({ target }) => {
    const fold = target.closest?.("summary")?.parentElement;
    if (fold) opened.add(fold);
  });
  const isOpened = (fold) => fold?.open && opened.has(fold);

  const isFilled = (field) => {
    if (field.matches("[data-unsent], [aria-invalid=true]")) return true;
    if (isTick(field)) return field.checked !== field.defaultChecked;
    if (field.options) return field.selectedIndex > -1 && field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
    // What was refused comes back as the field's own value.
    return field.value !== field.defaultValue || (field.value && field.type !== "textarea" && field.form && document.querySelector(REFUSALS));
  };

  const fields = (main) => all(main, FIELDS).filter((field) => field === document.activeElement || isFilled(field));

  // To focus or unfold a form is not yet to use it. But a choice that was found ready made must
  // not be swapped for another under the finger, so it counts if its form has a successor.
  const forms = (main, hasHeir) => {
    const filled = all(main, FIELDS).filter(isFilled);
    const ready = all(main, "input:checked").filter((tick) => isOpened(tick.form?.parentElement) && hasHeir(tick.form));
    const sent = all(main, "form[data-refused], [aria-busy]");
    return [...new Set([...filled, ...ready, ...sent].map((part) => part.form ?? part.closest("form")).filter(Boolean))];
  };

  const selected = (main) => {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.containsNode(main, true)) return [];
    const node = selection.getRangeAt(0).commonAncestorContainer;
    return [main.contains(node) ? (node.tagName ? node : node.parentElement) : main];
  };

  // A refusal may have come with the answer to a post, and is then on no later copy of the page.
  const beingRead = (main) => [
    ...all(main, REFUSALS),
    ...all(main, "details").filter((fold) => isOpened(fold) && !fold.querySelector("form") && !fold.closest("form") && isInView(fold)),
    ...all(main, ".story > li").filter((line) => scrollY && isInView(line)),
  ];

  const isInView = (element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && bottom > 0 && top < innerHeight;
  };

  // Whether all that the form would send as it stands could also be sent from the fresh one.
  const fitsIn = (form, fresh) => {
    const offers = (one, isChosen) =>
      [...one.elements].filter((control) => control.name).flatMap((control) => {
        if (control.options) return [...control.options].filter(isChosen).map(({ value }) => patching.valueOf({ name: control.name, value }));
        if (isTick(control)) return isChosen(control) ? [patching.valueOf(control)] : [];
        if (control.matches("button")) return "follows" in one.dataset ? [] : [patching.valueOf(control)];
        return control.matches(FIELDS) && isChosen(control) ? [control.name] : [];
      });
    const offered = offers(fresh, () => true);
    return offers(form, (control) => control.matches(":checked") || (control.matches(FIELDS) && !isTick(control) && isFilled(control))).every((one) => offered.includes(one));
  };

  return { beingRead, fields, fitsIn, forms, isInView, selected };
})();
