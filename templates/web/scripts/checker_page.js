
// ---- The page. All that is above this line is checker.mjs.

const part = (id) => document.getElementById(id);
const contentOf = async (file) => new Uint8Array(await file.arrayBuffer());

function element(tag, content, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content);
  return made;
}

function show({ sound, summary, checked = [], unchecked = [] }, tone = sound ? "good" : "bad") {
  const list = (title, lines) =>
    lines.length
      ? [element("h2", [title]), element("ul", lines.map((line) => element("li", [line])))]
      : [];
  const first = [element("p", [summary], { id: "summary" }), ...list("Checked", checked)];
  const notices = [element("div", first, { className: `notice ${tone}` })];
  if (unchecked.length) {
    notices.push(element("div", list("Not checked", unchecked), { className: "notice" }));
  }
  part("verdict").replaceChildren(...notices);
  part("verdict").scrollIntoView({ block: "nearest" });
}

async function verdictOnChoices() {
  const [log] = part("log").files;
  if (!log) return { summary: "Choose the log's file first." };
  const pasted = part("pasted").value.trim() ? [part("pasted").value] : [];
  try {
    const saved = await Promise.all([...part("mails").files].map(contentOf));
    return await check(await contentOf(log), [...pasted, ...saved]);
  } catch {
    return { summary: "A file could not be read. Choose it again." };
  }
}

function allowChanges(allowed) {
  for (const id of ["log", "pasted", "mails", "check"]) part(id).disabled = !allowed;
}

part("check").addEventListener("click", async () => {
  allowChanges(false);
  show({ summary: "Checking…" }, "");
  show(await verdictOnChoices());
  allowChanges(true);
  part("check").focus({ preventScroll: true });
});
// A verdict must not be left standing beside another log or mail.
addEventListener("input", () => part("verdict").replaceChildren());

allowChanges(Boolean(subtle));
part("needs").hidden = Boolean(subtle);
for (const section of document.querySelectorAll(".online")) {
  section.hidden = !location.protocol.startsWith("http");
}
