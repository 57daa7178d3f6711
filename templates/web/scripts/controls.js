const CHOSEN = "input:not([type=hidden]), textarea, select, details";

// A control is known again by its question, its command, its name and its place among its like.
const controls = (main) => {
  const found = new Map();
  for (const control of main.querySelectorAll(CHOSEN)) {
    const form = control.closest("form");
    const ticked = control.type === "radio" || control.type === "checkbox";
    const label = control.matches("details") ? control.firstElementChild.textContent : control.name;
    let name = [ticked && form?.elements.key?.value, form?.dataset.verb, label, ticked && control.value].join();
    while (found.has(name)) name += "+";
    found.set(name, control);
  }
  return found;
};

// A box that nobody has typed in follows the table. One that holds refused text does not.
const isDraft = (box) => box.type === "textarea" && (box.value !== box.defaultValue || "unsent" in box.dataset);
