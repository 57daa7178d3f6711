{
  // A button of one form leads to a new page, which gets back what was typed in the others.
  const STORE = `drafts ${location.pathname}`;
  document.addEventListener("submit", (event) => {
    const { target } = event;
    // A browser lets no script choose a file again.
    const chosen = [...document.querySelectorAll("input[type=file]")].some((box) => box.files.length && box.form !== target);
    if (chosen && !confirm("A file that you have chosen elsewhere on this page has not been sent, and you would have to choose it again. Go on?")) return event.preventDefault();
    const others = [...controls(document)].filter(([, box]) => isDraft(box) && box.form && box.form !== target);
    sessionStorage.setItem(STORE, JSON.stringify(others.map(([name, box]) => [name, box.value])));
  });
  document.addEventListener("DOMContentLoaded", () => {
    const boxes = controls(document);
    for (const [name, text] of JSON.parse(sessionStorage.getItem(STORE) ?? "[]")) {
      const box = boxes.get(name);
      if (!box) continue;
      box.value = text;
      for (let fold = box; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      box.dispatchEvent(new Event("change", { bubbles: true }));
    }
    sessionStorage.removeItem(STORE);
  });
}
