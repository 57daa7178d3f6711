// The site would refuse them, but only once they had been sent, and the typed text would be lost.
document.addEventListener("change", ({ target }) => {
  if (!target.matches?.("input[type=file][data-most]")) return;
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(size > target.dataset.most ? "These files are too large." : "");
});
