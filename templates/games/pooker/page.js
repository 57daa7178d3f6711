{
  const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K A".split(" ");
  const RUNS = RANKS.slice(0, 10).map((_, low) => RANKS.slice(low, low + 5));
  const HAND_SIZE = 5;

  const all = (within, selector) => [...within.querySelectorAll(selector)];
  const faceOf = (input) => input.parentElement.querySelector(".card").cloneNode(true);

  // A preview of `name_of` in scoring.py, which alone decides what is paid.
  const nameOf = (hand) => {
    const ranks = hand.map((card) => card.slice(0, -1));
    const [most, next] = [...new Set(ranks)]
      .map((rank) => ranks.filter((other) => other === rank).length)
      .sort((a, b) => b - a);
    const flush = hand.length === HAND_SIZE && hand.every((card) => card.at(-1) === hand[0].at(-1));
    const run = RUNS.find((wanted) => wanted.every((rank) => ranks.includes(rank)));
    if (most === 5) return "Five of a Kind";
    if (flush && run) return run === RUNS.at(-1) ? "Royal Flush" : "Straight Flush";
    if (most === 4) return "Four of a Kind";
    if (most === 3 && next === 2) return "Full House";
    if (flush) return "Flush";
    if (run) return "Straight";
    if (most === 3) return "Three of a Kind";
    if (most === 2) return next === 2 ? "Two Pair" : "Pair";
    return "nothing";
  };

  const placedIn = (arranger, number) =>
    all(arranger, "select").filter((select) => select.value.startsWith(`${number} `));

  const shortfall = (total, { best, lead }) => {
    if (total < lead) return `That does not reach ${lead}, so you would lose these cards and win nothing.`;
    return total < best ? `That is ${best - total} less than your best, and the cards that you keep do not score.` : "";
  };

  const drawArranger = (arranger) => {
    const scores = JSON.parse(arranger.dataset.scores);
    let total = 0;
    let emptyOnes = 0;
    for (const tray of all(arranger, ".pk-tray")) {
      const radio = tray.querySelector("input");
      const placed = placedIn(arranger, radio.value);
      let verdict = "Empty";
      if (placed.length > HAND_SIZE) {
        verdict = "Too many cards: five at most";
      } else if (placed.length) {
        const name = nameOf(placed.map((select) => select.parentElement.dataset.card));
        total += scores[name];
        verdict = scores[name] ? `${name}, ${scores[name]}` : "Scores nothing";
      }
      tray.hidden = !placed.length && emptyOnes++ > 0 && !radio.checked;
      tray.querySelector(".pk-name").textContent = verdict;
      tray.querySelector(".pk-small").replaceChildren(...placed.map(faceOf));
    }
    arranger.querySelector(".pk-total").textContent = total;
    const isBegun = all(arranger, "select").some((select) => select.value);
    arranger.querySelector(".pk-short").textContent = isBegun ? shortfall(total, arranger.dataset) : "";
  };

  const drawTally = (tally) => {
    const picked = (slot) => all(tally.closest("form"), `[name=${slot}]:checked`).map(faceOf);
    const [give, get] = [picked(tally.dataset.give), picked(tally.dataset.get)];
    const short = Math.abs(give.length - get.length);
    if (short) {
      tally.textContent = `Pick ${short} more that you ${give.length < get.length ? "give" : "want"}.`;
    } else {
      tally.replaceChildren(...(give.length ? ["You give ", ...give, " for ", ...get] : []));
    }
  };

  const draw = (within) => {
    all(within, ".pk-arranger").forEach(drawArranger);
    all(within, ".pk-tally").forEach(drawTally);
  };

  const toggleCard = (place) => {
    const arranger = place.closest(".pk-arranger");
    const radios = all(arranger, "[name=tray]");
    const select = place.querySelector("select");
    const hasRoom = (radio) => placedIn(arranger, radio.value).length < HAND_SIZE;
    const chosen = radios.find((radio) => radio.checked);
    if (placedIn(arranger, chosen.value).includes(select)) {
      select.value = "";
    } else {
      // A full hand passes the card on to a new one, and leaves the others as they were arranged.
      const fresh = radios.find((radio) => !placedIn(arranger, radio.value).length);
      const tray = hasRoom(chosen) ? chosen : fresh;
      if (!tray) return;
      tray.checked = true;
      select.value = `${tray.value} ${place.dataset.card}`;
    }
    select.dispatchEvent(new Event("change", { bubbles: true }));
  };

  const openCounter = (link) => {
    const radio = document.querySelector(link.hash);
    radio.closest("details")?.setAttribute("open", "");
    radio.checked = true;
  };

  document.addEventListener("click", ({ target }) => {
    if (target.matches(".pk-place > .card")) toggleCard(target.parentElement);
    if (target.matches(".pk-counter")) openCounter(target);
  });
  document.addEventListener("change", ({ target }) => target.form && draw(target.form));
  // Going back restores a form's choices with no event of their own.
  window.addEventListener("pageshow", () => draw(document));
  document.addEventListener("refreshed", () => draw(document));
}
