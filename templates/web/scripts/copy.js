// A button that copies a box's text. Without this script it is hidden.
{
  document.documentElement.classList.add("can-copy");
  document.addEventListener("click", async ({ target }) => {
    const box = document.getElementById(target.dataset?.copies ?? "");
    if (!box) return;
    box.select();
    // A page that is not served over HTTPS has no clipboard object.
    const copied = await (navigator.clipboard?.writeText(box.value).then(() => true, () => false) ?? document.execCommand("copy"));
    target.textContent = copied ? "Copied" : "Copy it by hand";
    setTimeout(() => (target.textContent = "Copy"), 3000);
  });
}
