// The peer's players. Each line of input is a run's seconds, and is answered with writes a second.
const { fork } = require("node:child_process");
const { once } = require("node:events");
const { createInterface } = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const { io } = require("socket.io-client");
const { game, MOVES, SEATS } = require("./game");

const TABLES = Number(process.argv[2]);

// In a process of its own, so that the players take no time from its one thread.
const server = fork(require.resolve("./server"), { stdio: ["ignore", 2, 2, "ipc"] });
server.on("exit", (status) => process.exit(status ?? 1));

async function ask(question, argument) {
  server.send({ question, argument });
  const [{ answer }] = await once(server, "message");
  return answer;
}

// It speaks boardgame.io's protocol directly, which is cheaper than the full client.
class Player {
  constructor(port, match, seat) {
    Object.assign(this, { id: match.id, seat, credentials: match.credentials[seat] });
    const options = { transports: ["websocket"], forceNew: true, reconnection: false };
    this.socket = io(`http://127.0.0.1:${port}/${game.name}`, options);
    this.socket.on("connect_error", (error) => {
      throw error;
    });
  }

  async join() {
    this.socket.emit("sync", this.id, this.seat, this.credentials, SEATS.length);
    const [, { state }] = await once(this.socket, "sync");
    this.opening = state;
  }

  start(run, whenOver) {
    const see = ({ G, ctx, _stateID }) => {
      if (ctx.gameover) return this.seat === SEATS[0] && whenOver();
      if (ctx.currentPlayer !== this.seat || !run.going) return;
      const args = [G.hand.find((card) => card > G.top) ?? G.hand[0]];
      const payload = { type: "play", args, playerID: this.seat, credentials: this.credentials };
      this.socket.emit("update", { type: "MAKE_MOVE", payload }, _stateID, this.id, this.seat);
      run.sent += 1;
    };
    this.socket.on("update", (_, state) => see(state));
    see(this.opening);
  }
}

async function seat(port, matches) {
  const groups = [];
  for (const match of matches) {
    const players = SEATS.map((name) => new Player(port, match, name));
    await Promise.all(players.map((player) => player.join()));
    groups.push(players);
  }
  await ask("settle");
  return groups;
}

// Null if the matches ran out. They are all made and joined before the timing starts.
async function measure(port, seconds, matchesEach) {
  const matches = await ask("create", TABLES * matchesEach);
  const groups = await seat(port, matches);
  const waiting = [...groups];
  const run = { going: true, sent: 0, ranOut: false };
  const startNext = () => {
    if (!waiting.length) run.ranOut ||= run.going;
    else for (const player of waiting.pop()) player.start(run, startNext);
  };

  const before = await ask("count");
  for (let table = 0; table < TABLES; table++) startNext();
  await sleep(seconds * 1000);
  run.going = false;

  // Writes finish in waves, so the clock runs to the last of them and cuts no wave in two.
  await ask("settle");
  const after = await ask("count");
  const written = after.written - before.written;
  const stored = await ask("stored", matches.map((match) => match.id));
  if (written !== run.sent || stored !== run.sent) {
    throw new Error(`${run.sent} moves were sent, ${written} written and ${stored} stored.`);
  }
  for (const player of groups.flat()) player.socket.close();
  await ask("settle");
  return run.ranOut ? null : (written * 1000) / (after.lastWrite - before.now);
}

async function main() {
  const port = await ask("listen");
  console.log(port);
  let fastest = 300;
  for await (const line of createInterface({ input: process.stdin })) {
    const seconds = Number(line);
    let matchesEach = Math.ceil((1.5 * fastest * seconds) / (TABLES * MOVES));
    let rate;
    while ((rate = await measure(port, seconds, matchesEach)) === null) matchesEach *= 2;
    fastest = Math.max(fastest, rate);
    console.log(rate);
  }
  server.disconnect();
}

main();
