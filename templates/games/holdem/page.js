// A tile has room for two letters only, so the chosen states are spelt out under the map.
document.addEventListener("change", (event) => {
  const states = event.target.closest(".holdem-states");
  if (states) {
    const names = [...states.querySelectorAll("td :checked")].map((box) => box.ariaLabel);
    states.querySelector("output").textContent = names.length ? `Chosen: ${names.join("; ")}.` : "";
  }
});
