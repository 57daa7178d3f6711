// The site gives a form one effect however often it is sent. This shows that the first tap was heard.
{
  // The sending may have been stopped, of which a page is not told.
  const GIVE_UP_MS = 8000;
  let sending = null;

  const release = () => {
    clearTimeout(sending?.timer);
    sending?.button?.removeAttribute("aria-busy");
    sending = null;
  };

  // The button is not disabled, since its name and value would then be left out.
  addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
    if (defaultPrevented || target.getAttribute("method") !== "post") return;
    release();
    submitter?.setAttribute("aria-busy", "true");
    sending = { form: target, button: submitter, timer: setTimeout(release, GIVE_UP_MS) };
  });

  const ignore = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("submit", (event) => event.target === sending?.form && ignore(event), true);
  addEventListener("input", release);

  // If the first click that a page gets is counted as a second, it was meant for the page before.
  let isClicked = false;
  addEventListener("click", (event) => (event.detail > 1 && !isClicked ? ignore(event) : (isClicked = true)), true);

  // The back button may bring the page back just as it was left.
  addEventListener("pagehide", () => {
    release();
    isClicked = false;
  });
}
