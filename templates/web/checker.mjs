// Checks a Turnpost log. It shares no code with Turnpost, and sends nothing anywhere.
//
//     node checker.mjs FILE [RECEIPT]...
//
// A RECEIPT is a hash, HASH:SIGNATURE, a mail's text, or the name of a saved mail. The exit status
// is 0 if the log is sound, and otherwise 1. It needs Node 18, and a name that ends in .mjs.
//
// It is written from docs/developers/log-format.md alone, and has that page's sections in order.
// Start with `check`, near the end. Keys, salts and hashes are passed around in hex.

const { subtle } = globalThis.crypto ?? (await import("node:crypto")).webcrypto;

class Fault extends Error {}

function need(condition, otherwise) {
  if (!condition) throw new Fault(otherwise);
}

async function within(place, work) {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Fault ? new Fault(`${place} is bad: ${error.message}`) : error;
  }
}

async function eachEntry(log, work) {
  for (const entry of log.entries) await within(`Entry ${entry.seq}`, () => work(entry));
}

// Whatever a verdict repeats from a log is short, on one line, and in plain ASCII.
function quote(text) {
  const escape = (letter) => "\\u" + letter.charCodeAt(0).toString(16).padStart(4, "0");
  const short = text.length > 64 ? text.slice(0, 64) + "..." : text;
  return JSON.stringify(short).replace(/[^ -~]/g, escape);
}

const counted = (number, one, many = one + "s") => `${number} ${number === 1 ? one : many}`;

// ---- Bytes and cryptography

const utf8 = (text) => new TextEncoder().encode(text);
const bytes = (hex) => new Uint8Array((hex.match(/../g) ?? []).map((pair) => parseInt(pair, 16)));
const toHex = (buffer) =>
  [...new Uint8Array(buffer)].map((byte) => byte.toString(16).padStart(2, "0")).join("");

const sha256 = async (data) => toHex(await subtle.digest("SHA-256", data));

async function hmac(key, data) {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const imported = await subtle.importKey("raw", bytes(key), algorithm, false, ["sign"]);
  return toHex(await subtle.sign("HMAC", imported, data));
}

// Gives null in a browser that has no Ed25519.
async function publicKey(key) {
  try {
    return await subtle.importKey("raw", bytes(key), "Ed25519", false, ["verify"]);
  } catch (error) {
    need(error.name === "NotSupportedError", "Entry 1 is bad: its site_key is not a key.");
    return null;
  }
}

const isSigned = (key, signature, text) =>
  subtle.verify("Ed25519", key, bytes(signature), utf8(text));

// ---- Format, version 1

const MOST_BYTES = 200_000_000;
const MOST_DEPTH = 100;

function decode(data, { fatal }) {
  need(data.length <= MOST_BYTES, "The file is over 200 MB, which is the most that this reads.");
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[toHex(data.slice(0, 2))] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal }).decode(data);
  } catch {
    throw new Fault("The file is not text in UTF-8 or UTF-16. If it is compressed, unpack it.");
  }
}

// JSON.parse only vouches for the syntax, since it hides a repeated key and rounds a big number.
function parse(line) {
  try {
    JSON.parse(line);
  } catch {
    throw new Fault("it is not one whole line of JSON.");
  }
  const noInnerQuotes = line.replace(/\\./g, (escape) => (escape === '\\"' ? "\\u0022" : escape));
  const tokens = noInnerQuotes.matchAll(/"[^"]*"|[[\]{}]|[-+.\w]+/g);
  const next = () => tokens.next().value[0];
  return parseValue(next(), next, 1);
}

function parseValue(token, next, depth) {
  if (token !== "[" && token !== "{") return parseWord(token);
  need(depth <= MOST_DEPTH, `it is nested more than ${MOST_DEPTH} deep.`);
  const items = [];
  for (let item = next(); item !== "]" && item !== "}"; item = next()) {
    items.push(parseValue(item, next, depth + 1));
  }
  if (token === "[") return items;
  const object = Object.create(null); // So that __proto__ is a key like any other.
  for (let at = 0; at < items.length; at += 2) {
    if (items[at] in object) throw new Fault(`it has the key ${quote(items[at])} twice.`);
    object[items[at]] = items[at + 1];
  }
  return object;
}

function parseWord(token) {
  const value = JSON.parse(token);
  need(!isText(value) || !/\p{Surrogate}/u.test(value), "it has half of a surrogate pair.");
  if (typeof value !== "number") return value;
  need(/^-?\d{1,40}$/.test(token), "it has a number that is not whole, or has over 40 digits.");
  return Number.isSafeInteger(value) ? value : BigInt(token);
}

const isText = (value) => typeof value === "string";
const isWhole = (value) => typeof value === "number" || typeof value === "bigint";
const isCount = (value) => typeof value === "number" && value >= 0;
const isRange = (value) => isWhole(value) && value >= 1 && value <= 2n ** 64n;
const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);
const matches = (pattern) => (value) => isText(value) && pattern.test(value);
const isHash = matches(/^[0-9a-f]{64}$/);
const isSignature = matches(/^[0-9a-f]{128}$/);
const isTime = matches(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/);
const oneOf = (words) => (value) => words.split(" ").includes(value);
const optional = (test) => (value) => value == null || test(value);
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
const row = (...tests) => (value) =>
  Array.isArray(value) && value.length === tests.length && tests.every((is, at) => is(value[at]));
const record = (fields) => (value) =>
  isObject(value) && strayField(value, fields) == null && wrongField(value, fields) == null;

const strayField = (value, fields) => Object.keys(value).find((key) => !Object.hasOwn(fields, key));
const wrongField = (value, fields) => Object.keys(fields).find((key) => !fields[key](value[key]));

const HEADER = {
  format: oneOf("turnpost-log"),
  version: (value) => value === 1,
  table: isText,
  game: isText,
  sealed_for: (value) => value === null || isText(value),
};
const SIGNED_HEADER = { ...HEADER, entries: isCount, digest: isHash, signature: isSignature };

const isCheckpoint = record({
  number: (value) => isCount(value) && value >= 1,
  at: isTime,
  size: isCount,
  root: isHash,
  breaks: isCount,
  signature: isSignature,
});
const SEALED_ENTRY = {
  seq: isCount,
  commitment: isHash,
  hash: isHash,
  proof: optional(
    record({ checkpoint: isCheckpoint, salt: isHash, index: isCount, path: listOf(isHash) }),
  ),
  public: optional(isObject),
};
const ENTRY = {
  ...SEALED_ENTRY,
  at: isTime,
  actor: isText,
  via: oneOf("mail link account clock bot order moderator desk host"),
  move: isText,
  key: optional(isText),
  detail: isObject,
  salt: isHash,
  note: optional(isText),
  note_salt: optional(isHash),
  files: optional(listOf(record({ sha256: isHash, salt: isHash }))),
  transfers: optional(listOf(row(isText, isText, isText, isWhole, isText, isText))),
  draws: optional(listOf(row(isText, isRange, isWhole))),
};

const isFaces = (value) => listOf(isWhole)(value) && value.length <= 1000;
const DETAIL = {
  note: optional(isHash),
  files: optional(listOf(record({ name: isText, size: isCount, commitment: isHash }))),
  rolls: optional(
    listOf(record({ sides: isRange, faces: isFaces, secret: isHash, next_commitment: isHash })),
  ),
};
// Every move of the host, with the parts of its detail that are used here.
const HOST_MOVES = {
  open: { game: isText, options: isObject, secret_commitment: isHash, site_key: isHash },
  join: { seat: isText, phrase: isText },
  start: { roll_commitment: optional(isHash) },
  rollback: { to: isCount, reshuffle: (value) => typeof value === "boolean" },
  restore: { to: isText },
  close: { secret: isHash },
  leave: {}, rename: {}, roll: {}, extend: {}, away: {}, pause: {}, resume: {},
  mind: {}, reseat: {}, act: {}, adjust: {}, end: {}, draw: {},
};

const isSealed = (entry) => entry.salt == null;
const hostMove = (entry) => (entry.via === "host" ? entry.move : null);

function needFields(value, fields, inside = "") {
  const wrong = wrongField(value, fields);
  need(wrong == null, `its field "${inside}${wrong}" is missing or malformed.`);
}

function needOnly(value, fields) {
  needFields(value, fields);
  const stray = strayField(value, fields);
  need(stray == null, `it should not have the field ${quote(stray ?? "")}.`);
}

function readHeader(line) {
  const header = parse(line);
  need(header?.format === "turnpost-log", "it is not that of a Turnpost log.");
  const signed = "entries" in header || "digest" in header || "signature" in header;
  needOnly(header, signed ? SIGNED_HEADER : HEADER);
  return header;
}

// The entry is given without its null fields.
function readEntry(line) {
  const entry = parse(line);
  need(isObject(entry), "it is not a JSON object.");
  for (const key in ENTRY) if (entry[key] === null) delete entry[key];
  needOnly(entry, isSealed(entry) ? SEALED_ENTRY : ENTRY);
  if (!isSealed(entry)) needFields(entry.detail, DETAIL, "detail.");
  if (entry.via === "host") {
    need(Object.hasOwn(HOST_MOVES, entry.move), `the host has no move ${quote(entry.move)}.`);
    needFields(entry.detail, HOST_MOVES[entry.move], "detail.");
  }
  return entry;
}

// `log` holds the entries before this one.
function checkPlace(log, entry) {
  const { seq, detail } = entry;
  const move = hostMove(entry);
  need(seq === log.entries.length + 1, `the line in its place is numbered ${seq}.`);
  need((move === "open") === (seq === 1), "the first entry, and no other, opens the table.");
  need(move !== "open" || detail.game === log.header.game, "the header names another game.");
  need(move !== "start" || !log.start, "the game had already started.");
  need(move !== "rollback" || (detail.to >= 1 && detail.to < seq), "it goes back to no entry.");
  need(!log.close || entry.via === "desk" || move === "act", "the game was already over.");
  need(log.header.sealed_for !== null || !isSealed(entry), "it is sealed, in a whole export.");
  const needsSignature = entry.draws || entry.proof || entry.public;
  need(log.header.signature || !needsSignature, "the export's signature has been removed.");
}

function checkFinishedOrNot(log, entry) {
  const isRunningNomic = log.header.game === "nomic" && !log.close;
  need(isRunningNomic || !("public" in entry), "only a running nomic has the field public.");
  if (log.close) {
    need(!isSealed(entry), "it is sealed, though the game is over.");
    need(entry.transfers, "it has no list of transfers, though the game is over.");
  } else {
    const reason = "it has transfers or draws, but the log has no close. It was cut or altered.";
    need(!entry.transfers && !entry.draws, reason);
  }
}

async function readLog(data) {
  const [first, ...lines] = decode(data, { fatal: true }).split("\n").filter((line) => line.trim());
  need(first, "The file is empty.");
  const isPage = first.trim().startsWith("<");
  need(!isPage, "This is a web page, not a log. A case file is checked by turnpost verify.");
  const log = { header: await within("The header", () => readHeader(first)), entries: [] };
  need(lines.length, "Entry 1 is missing.");
  for (const line of lines) {
    await within(`Entry ${log.entries.length + 1}`, async () => {
      const entry = readEntry(line);
      checkPlace(log, entry);
      await checkLink(log, entry);
      await checkNoteAndFiles(entry);
      log.entries.push(entry);
      if (["open", "start", "close"].includes(hostMove(entry))) log[entry.move] = entry;
    });
  }
  await eachEntry(log, (entry) => checkFinishedOrNot(log, entry));
  return log;
}

// ---- The chain

export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return isText(value) ? JSON.stringify(value) : String(value);
  const keys = Object.keys(value).sort(byCodePoint);
  return `{${keys.map((key) => `${canonical(key)}:${canonical(value[key])}`).join(",")}}`;
}

function byCodePoint(one, other) {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
}

export async function checkLink(log, entry) {
  if (!isSealed(entry)) {
    const { seq, at, actor, via, move, key = null, detail } = entry;
    const body = canonical({ seq, at, actor, via, move, key, detail });
    const commitment = await hmac(entry.salt, utf8(body));
    need(commitment === entry.commitment, "what it holds does not match its commitment.");
  }
  const previous =
    log.entries.at(-1)?.hash ?? (await sha256(utf8(`turnpost-log:1:${log.header.table}`)));
  const hash = await sha256(bytes(previous + entry.commitment));
  need(hash === entry.hash, "its hash does not follow from what comes before it.");
}

async function checkNoteAndFiles({ note, note_salt, files, detail }) {
  need((note == null) === (note_salt == null), "it has only one of note and note_salt.");
  if (note != null) {
    need((await hmac(note_salt, utf8(note))) === detail.note, "its private text was changed.");
  }
  need(!files || files.length === detail.files?.length, "it has the wrong number of files.");
  for (const [at, file] of (files ?? []).entries()) {
    const commitment = await hmac(file.salt, utf8(file.sha256));
    need(commitment === detail.files[at].commitment, `its file ${at + 1} was changed.`);
  }
}

function tellOfChain({ header, entries }, { checked, unchecked }) {
  const count = (test) => entries.filter(test).length;
  const [sealed, all] = [count(isSealed), counted(entries.length, "entry", "entries")];
  const shown = count((entry) => entry.note != null || entry.files);
  const hidden = count(({ detail, note, files }) =>
    (detail?.note && note == null) || (detail?.files?.length && !files));
  checked.push(`The chain of table ${quote(header.table)} holds, through ${all}.`);
  if (shown) checked.push(`Private text or files' hashes, in ${shown} of the entries.`);
  if (hidden) unchecked.push(`Private text or files withheld from ${hidden} of the entries.`);
  if (sealed) unchecked.push(`What is sealed in ${sealed} of the entries.`);
}

// ---- The export's signature

export async function checkExport(log, { checked, unchecked }) {
  const { signature, ...header } = log.header;
  if (!signature) {
    unchecked.push(
      "Who made this export: it is unsigned, as release 0.1.0's were. So nothing vouches for " +
        "its length, or for what the chain leaves out, such as transfers.",
    );
    return;
  }
  if (log.key) {
    const signed = await isSigned(log.key, signature, `turnpost-export:1:${canonical(header)}`);
    need(signed, "The header is bad: the site did not sign it.");
  }
  const [have, promised] = [log.entries.length, header.entries];
  need(have <= promised, `Entry ${promised + 1} is bad: the header counts only ${promised}.`);
  if (have < promised) {
    need(!log.close, `Entry ${have + 1} is missing: the header counts ${promised}.`);
    unchecked.push(
      `The file is cut short at entry ${have} of ${promised}. So nothing vouches for the rest, ` +
        "or for what the chain leaves out.",
    );
    return;
  }
  const digest = await sha256(utf8(log.entries.map((entry) => canonical(entry) + "\n").join("")));
  need(digest === header.digest, "The entries are not those that the header's digest covers.");
  if (log.key) checked.push("The whole export is signed with the site's key in entry 1.");
}

// ---- Receipts

const BASE64 = /^(?:[A-Za-z0-9+/]{40,}\n)+[A-Za-z0-9+/]*=*$|^[A-Za-z0-9+/]{40,}=*$/gm;
const RECEIPT_LINE = /^(receipt:)?[0-9a-f]{64}(:[0-9a-f]{128})?$|^signature:[0-9a-f]{128}$/;
const RECEIPT = /receipt:([0-9a-f]{16,})(?:(?::|signature:)([0-9a-f]{0,128}))?/g;
const UNLABELLED = /([0-9a-f]{64}):([0-9a-f]{128})/g;
const COMMITMENT = /commitmenttothedeal:([0-9a-f]{16,64})/g;
const LOST = "log is older than the mail, or was cut short or rewritten.";

// A mail's text, followed by that of any parts in base64, with no encoding or markup left.
function unpack(mail) {
  const text = mail.replace(/\r\n?/g, "\n").replace(/^[> \t]+/gm, "");
  const parts = (text.match(BASE64) ?? []).map((part) => unpack(fromBase64(part)));
  const plain = text
    .replaceAll("=\n", "")
    .replace(/=([0-9A-F]{2})/g, (_, code) => String.fromCharCode(parseInt(code, 16)))
    .replace(/<\/?[a-z][^<>]*>/gi, (tag) => (/receipt:|deal:/i.test(tag) ? tag : ""))
    .replace(/&#(x[0-9a-f]+|\d+);/gi, (_, code) => String.fromCharCode(Number("0" + code)))
    .replace(/&\w+;/g, "");
  return [plain, ...parts].join("\n.\n");
}

function fromBase64(text) {
  try {
    return atob(text);
  } catch {
    return "";
  }
}

// Without spaces and quoting marks, it no longer matters how a text was wrapped.
const squeeze = (text) => text.replace(/[^!-~]|[>|*]/g, "").toLowerCase();

function findReceipts(given) {
  const lines = given.split(/[\r\n]/).map(squeeze).filter(Boolean);
  const bare = RECEIPT_LINE.test(lines.join("")) ? [lines.join("")] : lines;
  const isMail = !bare.every((line) => RECEIPT_LINE.test(line));
  const labelled = (line) => (/^[rs]/.test(line) ? line : "receipt:" + line);
  const text = isMail ? squeeze(unpack(given)) : bare.map(labelled).join("");
  const receipts = new Map();
  for (const [, digits, signature] of text.matchAll(text.match(RECEIPT) ? RECEIPT : UNLABELLED)) {
    // With no signature to end it, a hash runs on into the mail's next word.
    const hash = signature == null ? digits.slice(0, 64) : digits;
    receipts.set(`${hash}:${signature}`, { hash, signature });
  }
  const commitments = [...text.matchAll(COMMITMENT)].map((found) => found[1]);
  return { isMail, receipts: [...receipts.values()], commitments };
}

async function lookUp(log, { hash, signature }) {
  const seq = log.entries.find((entry) => entry.hash === hash)?.seq;
  const whole = isHash(hash) && (signature == null || isSignature(signature));
  const text = `turnpost-receipt:1:${log.header.table}:${hash}`;
  const signed = whole && signature && log.key && (await isSigned(log.key, signature, text));
  const forged = signature != null && log.key && !signed;
  return { name: `The receipt ${hash.slice(0, 12)}...`, seq, whole, signed, forged };
}

export async function checkReceipts(log, given, { checked, unchecked }) {
  const { isMail, receipts, commitments } = findReceipts(given);
  const advice = "Give a whole mail, or the name of a saved one. Of a post, give its source.";
  const none = `No receipt was found in ${quote(given.trim())}. ${advice}`;
  need(receipts.length || commitments.length, none);
  const found = await Promise.all(receipts.map((receipt) => lookUp(log, receipt)));
  const restore = log.entries.findLast((entry) => hostMove(entry) === "restore");
  const lost = LOST + (restore ? ` Entry ${restore.seq} tells of a restore from a backup.` : "");
  const mayBeDigest = isMail && found.some(({ signed, seq }) => (log.key ? signed : seq));
  for (const { name, seq, whole, signed, forged } of found) {
    if (mayBeDigest && !signed && !seq) {
      unchecked.push(`${name}, which is not in the log. It is set aside as another table's.`);
      continue;
    }
    need(whole, `${name} has too few digits, or too many. Copy it again.`);
    need(seq || !signed, `${name} is signed for this table, but no entry has it. The ${lost}`);
    need(seq || !forged, `${name} matches no entry. It is mistyped, or another table's.`);
    need(seq, `${name} matches no entry. Either it is another table's, or the ${lost}`);
    need(!forged, `${name} matches entry ${seq}, but its signature is wrong.`);
    checked.push(`${name} matches entry ${seq}${signed ? ", and the site signed it" : ""}.`);
  }
  for (const commitment of new Set(commitments)) {
    const same = commitment === log.open.detail.secret_commitment;
    need(same, "Entry 1 is bad: its commitment to the deal is not the one in the mail.");
    checked.push("The mail's commitment to the deal is the one in entry 1.");
  }
  return found.reduce((latest, { seq = 0 }) => Math.max(latest, seq), 0);
}

// ---- The shuffle

export async function seedOf({ open, start, close, entries }) {
  const same = (await sha256(bytes(close.detail.secret))) === open.detail.secret_commitment;
  need(same, `Entry ${close.seq} is bad: its secret is not the one that entry 1 committed to.`);
  const joins = entries.slice(0, start?.seq).filter((entry) => hostMove(entry) === "join");
  const phrases = joins.map(({ detail }) => [detail.seat, detail.phrase]);
  return hmac(close.detail.secret, utf8(canonical(phrases)));
}

// `counters` is a Map from each label to its next counter.
export async function rollBelow(n, seed, label, counters) {
  const fair = 2n ** 64n - (2n ** 64n % BigInt(n));
  while (true) {
    const counter = counters.get(label) ?? 0;
    counters.set(label, counter + 1);
    const message = toHex(utf8(label)) + "00" + counter.toString(16).padStart(16, "0");
    const number = BigInt("0x" + (await hmac(seed, bytes(message))).slice(0, 16));
    if (number < fair) return number % BigInt(n);
  }
}

// ---- Draws

const words = (text) => text.split(/\s+/);
const PACK = words("A K Q J 10 9 8 7 6 5 4 3 2").flatMap((rank) =>
  words("S H D C").map((suit) => rank + suit));
const MAD = words("pu ra th u").flatMap((suit) =>
  words("1 2 3 4 5 6 7 8 9 10 11 12 13").map((rank) => rank + suit));
const ROLES = ["joker", ...PACK.filter((card) => /^[KQJ]/.test(card))];
const NUCLEAR_WAR = words(`dart lance condor colossus 10mt 20mt 50mt 100mt net fence wall dome
  leaflets radio newsreel harvest wages fair border ciphers banquet dam blight keys ferry reactor`);
const COLD_WAR = words(`united-nations summit victory-monument moon-landing fallout-shelter
  bomber-wing missile-silo spy-operation sabotage counter-intelligence nuclear-power overtime`);
const DECKS = new Map([
  ["pooker", PACK],
  ["nomic", PACK],
  ["holdem", ["joker", ...PACK]],
  ["mad", MAD],
  ["nuclear-war", NUCLEAR_WAR],
]);
const UNKNOWN_ORDER = [];

// The order of a pile's cards, or nothing if the account is not a pile.
function orderOf({ game, options }, account) {
  if (game !== "cold-war") return account === "deck" ? DECKS.get(game) : undefined;
  if (account === "table:points") return words("points_1 points_2 points_3");
  if (account.endsWith(":deck")) return "cards" in options ? UNKNOWN_ORDER : COLD_WAR;
}

async function checkDraws(log, seed, verdict) {
  const listed = Boolean(log.header.signature);
  const rollbacks = log.entries.filter((entry) => hostMove(entry) === "rollback");
  const saved = new Map(rollbacks.map((entry) => [entry.detail.to, null]));
  const deal = { log, seed, listed, counters: new Map(), ending: "", piles: new Map() };
  deal.cards = deal.doubtful = 0;
  await eachEntry(log, async (entry) => {
    if (hostMove(entry) === "rollback") {
      const { counters, ending } = saved.get(entry.detail.to);
      deal.counters = new Map(counters);
      deal.ending = entry.detail.reshuffle ? `#${entry.seq}` : ending;
    }
    await checkNumbers(deal, entry.draws ?? []);
    await checkCards(deal, entry);
    if (saved.has(entry.seq)) {
      saved.set(entry.seq, { counters: new Map(deal.counters), ending: deal.ending });
    }
  });
  tellOfDraws(deal, verdict);
}

function tellOfDraws({ log, listed, cards, doubtful }, { checked, unchecked }) {
  const draws = log.entries.flatMap((entry) => entry.draws ?? []).length;
  const others = listed ? draws - cards : doubtful;
  if (draws) checked.push(`${counted(draws, "listed draw")} came from the seed, in order.`);
  if (cards) checked.push(`The seed picked ${counted(cards, "card")} from the piles.`);
  if (others) unchecked.push(`What the rules made of ${others} of the draws.`);
  if (!listed) unchecked.push("Draws that are not cards from a known pile: the export lists none.");
}

async function checkNumbers({ seed, counters, ending }, draws) {
  for (const [label, n, value] of draws) {
    need(label.endsWith(ending), `its draw ${quote(label)} ignores the reshuffle ${ending}.`);
    const due = await rollBelow(n, seed, label, counters);
    need(due === BigInt(value), `it has ${value} for ${quote(label)}, but the seed gives ${due}.`);
  }
}

async function checkCards(deal, { transfers, draws = [] }) {
  const isPile = (account) => orderOf(deal.log.open.detail, account);
  const unused = draws.filter(([label]) => isPile(label.replace(/#\d+$/, "")));
  for (const [at, transfer] of transfers.entries()) {
    const [source, target, card, amount, kind] = transfer;
    if (isPile(source) && ["deal", "burn", "role"].includes(kind)) {
      await checkCard(deal, transfer, transfers[at + 1], unused);
    }
    if (isPile(source)) addToPile(deal, source, card, -amount);
    if (isPile(target)) addToPile(deal, target, card, amount);
  }
  need(!unused.length, "it draws a number for a pile, and no card with it.");
}

function addToPile({ piles }, account, card, amount) {
  if (!piles.has(account)) piles.set(account, new Map());
  const pile = piles.get(account);
  pile.set(card, (pile.get(card) ?? 0) + Number(amount));
  need(pile.get(card) >= 0, `it takes ${quote(card)} from ${quote(account)}, which has none.`);
}

// It takes the roll that picked this card out of `unused`.
async function checkCard(deal, [account, seat, card, amount, kind], next, unused) {
  const { game } = deal.log.open.detail;
  const pile = deal.piles.get(account) ?? new Map();
  const order = orderOf(deal.log.open.detail, account);
  const known = order !== UNKNOWN_ORDER;
  const isRole = game === "holdem" && kind === "role";
  const names = isRole ? ROLES : known ? order : [...pile.keys()];
  const size = names.reduce((sum, name) => sum + (pile.get(name) ?? 0), 0);
  need(amount === 1 && isRange(size), `it can't draw ${amount} from ${quote(account)}.`);

  const [, n, value] = await rollFor(deal, account + deal.ending, size, unused);
  const buriesJoker = next?.[0] === seat && next[2] === "joker" && next[4] === "shuffle";
  const fromPart = game === "holdem" && kind === "deal" && buriesJoker && n <= size;
  need(fromPart || n === size, `it draws from ${n} cards, but ${quote(account)} has ${size}.`);
  if (fromPart || !known) {
    deal.doubtful++;
    return;
  }
  const due = cardAt(pile, names, value);
  need(card === due, `it deals ${quote(card)}, but the seed gives ${quote(due)}.`);
  deal.cards++;
}

async function rollFor({ listed, seed, counters }, label, size, unused) {
  if (!listed) return [label, size, await rollBelow(size, seed, label, counters)];
  const at = unused.findIndex((draw) => draw[0] === label);
  need(at >= 0, `it deals a card with no draw for ${quote(label)}.`);
  return unused.splice(at, 1)[0];
}

function cardAt(pile, names, place) {
  let passed = 0;
  return names.find((name) => (passed += pile.get(name) ?? 0) > place);
}

// ---- Public rolls

const rollSecret = (seed, number) => hmac(seed, utf8(`public roll ${number}`));

// `seed` is null until the game is over.
export async function checkPublicRolls(log, seed, { checked, unchecked }) {
  const first = log.start?.detail.roll_commitment;
  const mayHaveGaps = !first && log.header.game !== "nomic"; // As in release 0.1.0.
  let [promised, number, rolls, unpromised] = [null, 0, 0, 0];
  async function promise(commitment) {
    const due = seed && (await sha256(bytes(await rollSecret(seed, number + 1))));
    need(!seed || commitment === due, "it commits to a roll that does not come from the seed.");
    promised = commitment;
  }
  await eachEntry(log, async (entry) => {
    if (entry === log.start && first) await promise(first);
    for (const roll of entry.detail?.rolls ?? []) {
      const kept = (await sha256(bytes(roll.secret))) === promised;
      need(kept || mayHaveGaps, "its roll's secret is not the one that was committed to.");
      if (!kept && !seed) unpromised++;
      if (seed) number = await numberOfRoll(seed, roll.secret, number);
      await checkFaces(roll);
      await promise(roll.next_commitment);
      rolls++;
    }
  });
  const origin = seed ? "the seed" : "the secrets that they reveal";
  if (rolls) checked.push(`The faces of ${counted(rolls, "public roll")} come from ${origin}.`);
  if (rolls && !unpromised) checked.push("Every public roll was fixed before it was asked for.");
  if (unpromised) unchecked.push(`Whether ${unpromised} of those rolls were fixed in advance.`);
}

async function numberOfRoll(seed, secret, previous) {
  for (let number = previous + 1; number <= previous + 1000; number++) {
    if ((await rollSecret(seed, number)) === secret) return number;
  }
  throw new Fault("its roll's secret does not come from the seed.");
}

async function checkFaces({ sides, faces, secret }) {
  const counters = new Map();
  for (const face of faces) {
    const due = 1n + (await rollBelow(sides, secret, "roll", counters));
    need(BigInt(face) === due, `it shows a roll of ${face}, but the roll's secret gives ${due}.`);
  }
}

// ---- Site checkpoints

export async function checkProofs(log, { checked, unchecked }) {
  let latest = null;
  await eachEntry(log, async (entry) => {
    if (!entry.proof) return;
    const { number, at, size, root, breaks, signature } = entry.proof.checkpoint;
    need(number > (latest?.proof.checkpoint.number ?? 0), "its checkpoint is out of order.");
    const text = `turnpost-checkpoint:1:${number}:${at}:${size}:${root}:${breaks}`;
    need(!log.key || (await isSigned(log.key, signature, text)), "its checkpoint is not signed.");
    const head = `turnpost-head:1:${log.header.table}:${entry.seq}:${entry.hash}`;
    const leaf = await sha256(bytes("00" + (await hmac(entry.proof.salt, utf8(head)))));
    need((await rootOf(leaf, entry.proof, size)) === root, "its checkpoint does not cover it.");
    latest = entry;
  });
  if (!latest) {
    unchecked.push("Whether a checkpoint of the site covers the log. No entry has a proof.");
    return;
  }
  const { number, at, root, breaks } = latest.proof.checkpoint;
  checked.push(`The site's checkpoint ${number}, of ${at}, fixes the log to entry ${latest.seq}.`);
  unchecked.push(`Whether a witness has the same root for checkpoint ${number}: ${root}.`);
  if (breaks) unchecked.push(`Why the site admits to ${counted(breaks, "changed log")}.`);
}

// RFC 9162, section 2.1.3.2. It gives null if the path does not fit the tree.
async function rootOf(leaf, { index, path }, size) {
  if (index >= size) return null;
  let [hash, place, last] = [leaf, BigInt(index), BigInt(size - 1)];
  for (const sibling of path) {
    if (last === 0n) return null;
    const isRight = place % 2n === 1n || place === last;
    hash = await sha256(bytes("01" + (isRight ? sibling + hash : hash + sibling)));
    while (isRight && place % 2n === 0n && place !== 0n) [place, last] = [place / 2n, last / 2n];
    [place, last] = [place / 2n, last / 2n];
  }
  return last === 0n ? hash : null;
}

// ---- The verdict

// `data` is the log's bytes, as a Uint8Array. Each receipt is a text, or a saved mail's bytes.
// If the verdict is not `sound`, its `summary` gives the first fault.
export async function check(data, receipts = []) {
  const verdict = { checked: [], unchecked: [] };
  try {
    const log = await readLog(data);
    log.key = await publicKey(log.open.detail.site_key);
    await checkLog(log, verdict);
    await checkAgainstMail(log, receipts, verdict);
    if (log.key) return { sound: true, summary: "The log passes these checks.", ...verdict };
    const summary = "The hashes hold, but NO SIGNATURE WAS CHECKED: this browser has no Ed25519.";
    return { sound: false, summary: `${summary} Use a newer one, or Node.`, ...verdict };
  } catch (error) {
    const failure = `The checker could not finish: ${quote(String(error))}.`;
    const summary = error instanceof Fault ? error.message : failure;
    return { sound: false, summary, checked: [], unchecked: [] };
  }
}

async function checkLog(log, verdict) {
  const { checked, unchecked } = verdict;
  unchecked.push(
    "Whatever takes the game's rules: whether each move was legal, " +
      "transfers other than draws, and who won.",
  );
  if (log.entries.some((entry) => "public" in entry)) {
    unchecked.push("Whether what the entries list as `public` is what the rules give.");
  }
  tellOfChain(log, verdict);
  const seed = log.close ? await seedOf(log) : null;
  if (seed) {
    checked.push("The game is over, and its secret is the one that entry 1 committed to.");
    await checkDraws(log, seed, verdict);
  } else {
    unchecked.push("The shuffle and the draws, whose secret is revealed when the game is over.");
  }
  await checkPublicRolls(log, seed, verdict);
  await checkProofs(log, verdict);
  await checkExport(log, verdict); // It comes last, since it can't name the entry at fault.
}

async function checkAgainstMail(log, receipts, verdict) {
  let latest = 0;
  for (const given of receipts) {
    const text = isText(given) ? given : decode(given, { fatal: false });
    latest = Math.max(latest, await checkReceipts(log, text, verdict));
  }
  if (!latest) {
    verdict.unchecked.push("Whether this is the log that you were mailed. That takes a receipt.");
  } else if (latest < log.entries.length) {
    verdict.unchecked.push(`Whether entries after ${latest}, your last receipt, were rewritten.`);
  }
}

export function inWords({ summary, checked, unchecked }) {
  const list = (title, lines) => (lines.length ? [title, ...lines.map((line) => `- ${line}`)] : []);
  return [summary, ...list("Checked:", checked), ...list("Not checked:", unchecked)].join("\n");
}

// ---- The command line

async function main(files, [name, ...receipts]) {
  need(name, "Usage: node checker.mjs FILE [RECEIPT]...");
  const read = (path) => {
    try {
      return files.readFileSync(path);
    } catch (error) {
      const cause = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[error.code];
      throw new Fault(`Can't read ${quote(path)}: ${cause ?? error.code}.`);
    }
  };
  const mails = receipts.map((given) => (files.existsSync(given) ? read(given) : given));
  const verdict = await check(read(name), mails);
  console.log(inWords(verdict));
  if (verdict.sound) process.exitCode = 0;
}

if (globalThis.process?.versions?.node) {
  const files = await import("node:fs");
  const real = (path) => files.existsSync(path) && files.realpathSync(path);
  const isImported = real(process.argv[1] ?? "") !== real(new URL(import.meta.url));
  if (!isImported) {
    process.exitCode = 1;
    await main(files, process.argv.slice(2)).catch((error) => console.error(error.message));
  }
}
