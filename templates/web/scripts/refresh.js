{
  const SECONDS = 5;

  const holdBack = (main) => {
    if (main.querySelector(".moved-on")) return;
    const notice = Object.assign(document.createElement("p"), { className: "notice bad moved-on", role: "alert" });
    notice.textContent = "The table has moved on, and has no box for your text. Copy what you need, and then ";
    notice.append(Object.assign(document.createElement("a"), { href: location.pathname, textContent: "look again." }));
    main.prepend(notice);
  };

  const replace = (main, fresh) => {
    const before = controls(main);
    const after = controls(fresh);
    if ([...before].some(([name, box]) => isDraft(box) && box.value && !after.has(name))) return holdBack(main);
    const focused = document.activeElement;
    main.replaceWith(fresh);
    for (const [name, control] of after) {
      const old = before.get(name);
      if (!old || control.disabled) continue;
      if (control.matches("details")) control.open = old.open;
      else if (old.type === "radio" || old.type === "checkbox") control.checked = old.checked || (control.checked && !old.defaultChecked);
      else if (old.type === "file") control.files = old.files;
      else if (old.type !== "textarea" || isDraft(old)) control.value = old.value;
      if (old === focused) {
        control.focus({ preventScroll: true });
        if (old.type === "text" || old.type === "textarea") control.setSelectionRange(old.selectionStart, old.selectionEnd);
      }
      control.dispatchEvent(new Event("change", { bubbles: true }));
    }
  };

  const refresh = async () => {
    const main = document.querySelector("main[data-version]");
    if (!main || document.hidden) return;
    const response = await fetch(location.pathname).catch(() => null);
    if (!response?.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.querySelector("main[data-version]");
    if (fresh && main.isConnected && fresh.dataset.version !== main.dataset.version) {
      document.title = page.title;
      document.querySelector(".sheet").className = page.querySelector(".sheet").className;
      replace(main, fresh);
    }
  };

  setInterval(refresh, SECONDS * 1000);
  document.addEventListener("visibilitychange", refresh);
}
