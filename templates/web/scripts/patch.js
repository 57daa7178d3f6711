// Makes a part of the page like a fresh copy of it, and touches only the nodes that differ.
const patching = (() => {
  // Each copy of a page has its own tokens. A form keeps those it came with, so a second tap repeats the first.
  const TOKENS = /name="(once|csrf|form_id)" value="[^"]*"/g;
  const markup = (node) => node.outerHTML?.replace(TOKENS, "$1") ?? node.data;
  const valueOf = (control) => `${control.name}=${control.value}`;

  // Each node as the site sent it. What a script has done to it since is then not a difference.
  const served = new WeakMap();
  const servedOpen = new WeakSet();
  const remember = (node) => {
    served.set(node, markup(node));
    if (node.open) servedOpen.add(node);
    node.childNodes.forEach(remember);
    return node;
  };

  // What a form answers.
  const aimOf = (form) => {
    const hidden = form.querySelectorAll("[type=hidden]:not([name=once], [name=csrf], [name=form_id])");
    const fixed = "follows" in form.dataset ? [] : [...hidden].map(valueOf);
    return [form.getAttribute("action"), form.getAttribute("id"), form.dataset.verb, ...fixed].join();
  };

  // A node is only ever changed into one of its own kind.
  const kindOf = (node) => {
    if (node.nodeType !== Node.ELEMENT_NODE) return node.data;
    if (node.matches("button, input, option")) return served.get(node) || markup(node);
    if (node.matches("form")) return `form ${aimOf(node)}`;
    const title = node.matches("details") && node.firstElementChild?.textContent.match(/\p{L}+/u);
    return [node.tagName, title, ...["id", "name", "aria-label"].map((name) => node.getAttribute(name))].join();
  };

  const marksOf = (node, marks = new Set()) => {
    if (node.data?.trim() || node.matches?.("form, button, input, textarea, select, [id]")) marks.add(kindOf(node));
    node.childNodes.forEach((child) => marksOf(child, marks));
    return marks;
  };

  const describe = (node) => ({ kind: kindOf(node), marks: marksOf(node), html: served.get(node) ?? markup(node) });

  // The pairs that have most in common, in order: a node that is moved loses its caret and its scroll.
  const pairUp = (olds, news, holds) => {
    const likeness = (old, fresh) => {
      if (old.kind !== fresh.kind) return 0;
      const shared = [...old.marks].filter((mark) => fresh.marks.has(mark)).length + (old.html === fresh.html);
      return shared * (old.isHeld ? 2 : 1) * (old.marks.size ? 1 : 0.01);
    };
    const [before, after] = [olds.map((node) => ({ ...describe(node), isHeld: holds(node) })), news.map(describe)];
    const best = Array.from({ length: olds.length + 1 }, () => Array(news.length + 1).fill(0));
    for (let i = olds.length; i--; ) {
      for (let j = news.length; j--; ) {
        best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(before[i], after[j]));
      }
    }
    const pairs = new Map();
    for (let i = 0, j = 0; best[i][j]; ) {
      if (best[i][j] === best[i + 1][j]) i++;
      else if (best[i][j] === best[i][j + 1]) j++;
      else pairs.set(news[j++], olds[i++]);
    }
    return pairs;
  };

  // `frozen` nodes are not changed at all, and `kept` ones are not removed. It returns the nodes
  // that were left behind the times for that reason.
  const patch = (old, fresh, { frozen, kept }) => {
    if (served.get(old) === markup(fresh)) return [];
    if (frozen.includes(old)) return [old];
    for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
      if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
      if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
      else if (name !== "style") old.removeAttribute(name);
    }
    // The site may open a fold, once. Only the reader closes one.
    if (fresh.open && !servedOpen.has(old)) {
      servedOpen.add(old);
      old.open = true;
    }
    const holds = (node) => [...frozen, ...kept].some((held) => node.contains(held));
    const olds = [...old.childNodes].filter((node) => served.has(node) || node.nodeType === Node.TEXT_NODE);
    const pairs = pairUp(olds, [...fresh.childNodes], holds);
    const paired = new Set(pairs.values());
    const behind = olds.filter((node) => !paired.has(node) && (holds(node) || node.remove()));
    let last = null;
    for (const child of fresh.childNodes) {
      const twin = pairs.get(child);
      if (twin?.nodeType === Node.ELEMENT_NODE) behind.push(...patch(twin, child, { frozen, kept }));
      last = twin ?? old.insertBefore(remember(document.importNode(child, true)), last ? last.nextSibling : old.firstChild);
    }
    served.set(old, behind.length ? "" : markup(fresh));
    return behind;
  };

  const discard = (node) => {
    for (let above = node; (above = above.parentElement); ) served.set(above, "");
    node.remove();
  };

  return { aimOf, discard, patch, remember, valueOf };
})();
