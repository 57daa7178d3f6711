// Brings a page up to date, but for what is in use.
{
  const SECONDS = 5;
  const ANSWERS = "#answer, [role=status] + :is(pre, .prose)";
  const QUESTION = "section, .panel, [role=group], #move";
  const main = document.querySelector("main[data-version]");
  // The latest copy of the page, for as long as some of it has had to be held back.
  let waiting = null;
  let isBusy = false;

  // Text whose box has gone goes to the new box of that name, if there is one.
  const carryOver = (before, typed) => {
    const after = controls(main);
    for (const [name, box] of before) {
      const heir = after.get(name);
      if (box.isConnected || !typed.includes(box) || !heir) continue;
      heir.replaceWith(box);
      for (let fold = box; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    }
  };

  // A late refusal belongs in its form, which may be in use again by then.
  let standIn = null;
  const showRefusal = (fresh) => {
    standIn?.remove();
    standIn = main.querySelector("#refused") ? null : fresh.querySelector("#refused")?.cloneNode(true);
    if (standIn) main.firstElementChild.after(standIn);
  };

  const showTop = () => {
    main.style.paddingTop = "";
    scrollTo(0, 0);
  };

  const notice = Object.assign(document.createElement("p"), { className: "notice bad moved-on", role: "alert" });
  const link = Object.assign(document.createElement("a"), { href: location.pathname, textContent: "Look again" });
  notice.append("The table has moved on, so what you began may no longer fit. ", link);
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const lost = notice.stale.some((form) => [...controls(form)].some(([name, box]) => isDraft(box) && box.value && !controls(waiting).has(name)));
    if (lost && !confirm("There is no box for your text any more, so copy it first if you need it. Go on?")) return;
    const [before, typed] = [controls(main), inUse.fields(main).filter((field) => field.matches("textarea, [type=file]"))];
    for (const form of notice.stale) patching.discard(form);
    update(waiting);
    carryOver(before, typed);
    showTop();
  });

  const keepOnly = (forms) => {
    for (const form of main.querySelectorAll("form")) if (!forms.includes(form)) patching.discard(form.closest(".one-tap") ?? form);
    for (const fold of main.querySelectorAll("details")) if (!fold.querySelector("form")) patching.discard(fold);
  };

  const update = (fresh) => {
    const [fields, selected, focused, before] = [inUse.fields(main), inUse.selected(main), document.activeElement, controls(main)];
    const heirs = (form) => [...fresh.querySelectorAll("form")].filter((other) => patching.aimOf(other) === patching.aimOf(form));
    const forms = inUse.forms(main, (form) => heirs(form).length > 0);
    // A page with an empty version is the last word: the link no longer opens what was here.
    const isLast = !fresh.dataset.version;
    const stale = forms.filter((form) => !heirs(form).some((heir) => inUse.fitsIn(form, heir)));
    // A form that is a page in itself asks to be kept up to date around its boxes.
    const still = forms.filter((form) => stale.includes(form) || !("follows" in form.dataset));
    // The words around a form say what it answers, so they stay for as long as it does.
    const questions = stale.filter((form) => !heirs(form).length).map((form) => form.closest(QUESTION) ?? form);
    const frozen = [...still, ...questions, ...(isLast ? [] : selected), ...fields.filter((field) => !field.form)];
    const used = [...fields.filter((field) => field === focused), ...selected, ...fields, ...forms, ...main.querySelectorAll(ANSWERS)];
    const kept = isLast ? [] : inUse.beingRead(main);
    const behind = steady.change(main, used, () => {
      const left = patching.patch(main, fresh, { frozen, kept });
      carryOver(before, fields);
      showRefusal(fresh);
      if (isLast) keepOnly(forms);
      return left;
    });
    if (fields.includes(focused) && focused !== document.activeElement) focused.focus({ preventScroll: true });
    if (isLast && !behind.length) showTop();
    waiting = behind.length ? fresh : null;
    notice.stale = still.filter((form) => behind.some((node) => node.contains(form) && (stale.includes(form) || !frozen.includes(node))));
    if (!notice.stale.length) notice.remove();
    else if (!notice.isConnected) {
      main.after(notice);
      steady.holdOff(link);
    }
    document.dispatchEvent(new Event("refreshed"));
  };

  // After a restore, numbers are given out again. Forms that are left as they were are asked about before they play.
  const restored = Object.assign(document.createElement("p"), { className: "notice bad moved-on", role: "alert" });
  const reload = Object.assign(document.createElement("a"), { href: location.pathname, textContent: "Reload the page" });
  restored.append("The site has been restored from a backup, so what this page shows may be lost. Copy anything that you have typed. ", reload);
  const stopAtRestore = () => {
    notice.remove();
    main.after(restored);
    steady.holdOff(reload);
  };

  // The address is asked for whole, since its query names the answer or the refusal on show.
  const fetchPage = async () => {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(4 * SECONDS * 1000) });
    // The organiser's page leads to their seat once the game starts, and its forms post to that address.
    if (response.redirected && new URL(response.url).pathname.startsWith("/s/")) return location.replace(response.url);
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
  };

  const refresh = async () => {
    if (document.hidden || isBusy || restored.isConnected) return;
    isBusy = true;
    const page = await fetchPage().catch(() => null);
    await steady.atRest();
    isBusy = false;
    const fresh = page?.querySelector("main[data-version]");
    if (fresh?.dataset.version && fresh.dataset.era !== main.dataset.era) return stopAtRestore();
    if (!fresh || !(waiting || fresh.dataset.version !== main.dataset.version || main.querySelector("[data-pending]"))) return;
    document.title = page.title;
    document.querySelector(".sheet").className = page.querySelector(".sheet").className;
    for (const part of fresh.querySelectorAll("noscript")) part.remove();
    update(fresh);
  };

  if (main) {
    for (const part of main.querySelectorAll("noscript")) part.remove();
    patching.remember(main);
    setInterval(refresh, SECONDS * 1000);
    document.addEventListener("visibilitychange", refresh);
  }
}
