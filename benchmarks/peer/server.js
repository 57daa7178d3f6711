// boardgame.io on PostgreSQL, counting its finished writes. players.js starts it and asks it things.
const { randomUUID } = require("node:crypto");
const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");
const { PostgresStore } = require("bgio-postgres");
const { createMatch } = require("boardgame.io/internal");
const { Server, SocketIO } = require("boardgame.io/server");
const { game, SEATS } = require("./game");

// Its one thread is the limit: a larger pool only adds PostgreSQL processes.
const POOL = 10;
const A_DAY = 86_400_000;

// Players hear of a move before it is stored, so only the store knows when one is finished.
class CountingStore extends PostgresStore {
  written = 0;
  lastWrite = 0;
  busy = 0;

  async setState(...args) {
    await this.#track(super.setState(...args));
    this.written += 1;
    this.lastWrite = performance.now();
  }

  setMetadata(...args) {
    return this.#track(super.setMetadata(...args));
  }

  fetch(...args) {
    return this.#track(super.fetch(...args));
  }

  async #track(query) {
    this.busy += 1;
    const result = await query;
    this.busy -= 1;
    return result;
  }
}

const db = new CountingStore(process.env.DATABASE_URL, { logging: false, pool: { max: POOL } });

async function newMatch() {
  const id = randomUUID();
  const match = createMatch({ game, numPlayers: SEATS.length, unlisted: true });
  const credentials = SEATS.map(() => randomUUID());
  for (const seat of SEATS) {
    Object.assign(match.metadata.players[seat], { name: seat, credentials: credentials[seat] });
  }
  await db.createMatch(id, match);
  return { id, credentials };
}

const answers = {
  async listen() {
    const transport = new SocketIO({ socketOpts: { pingInterval: A_DAY } });
    const { app } = Server({ games: [game], db, transport, origins: [] });
    await db.connect();
    // Server's own run() would listen on every interface, and add the lobby.
    app.server.listen(0, "127.0.0.1");
    await once(app.server, "listening");
    return app.server.address().port;
  },

  create: (count) => Promise.all(Array.from({ length: count }, newMatch)),

  count: () => ({ written: db.written, lastWrite: db.lastWrite, now: performance.now() }),

  async settle() {
    do await sleep(100);
    while (db.busy);
  },

  async stored(ids) {
    const moves = `SELECT sum((state->>'_stateID')::int) AS moves FROM "Games" WHERE id IN (:ids)`;
    const row = await db.sequelize.query(moves, { replacements: { ids }, plain: true });
    return Number(row.moves);
  },
};

process.on("message", async ({ question, argument }) => {
  process.send({ answer: await answers[question](argument) });
});
process.on("disconnect", () => process.exit());
