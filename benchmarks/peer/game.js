// Four hidden hands and a shuffled deck. Play a card, take a point if it beats the last, and draw.
const { INVALID_MOVE } = require("boardgame.io/core");

const SEATS = ["0", "1", "2", "3"];
const HAND = 4;
// About as long as a game of MAD. bgio-postgres rewrites the whole log at every move, so a longer
// game would slow the peer.
const MOVES = 64;

function setup({ random }) {
  const deck = random.Shuffle([...Array(MOVES + HAND * SEATS.length).keys()]);
  const hands = Object.fromEntries(SEATS.map((seat) => [seat, deck.splice(0, HAND)]));
  return { deck, hands, top: -1, points: SEATS.map(() => 0) };
}

function play({ G, playerID }, card) {
  const hand = G.hands[playerID];
  if (!hand.includes(card)) return INVALID_MOVE;
  if (card > G.top) G.points[playerID] += 1;
  G.top = card;
  hand[hand.indexOf(card)] = G.deck.pop();
}

const game = {
  name: "higher",
  setup,
  moves: { play: { move: play, client: false } },
  // A turn that ends by itself takes one write, where a separate endTurn would take two.
  turn: { minMoves: 1, maxMoves: 1 },
  disableUndo: true,
  endIf: ({ G }) => (G.deck.length ? undefined : { points: [...G.points] }),
  playerView: ({ G, playerID }) => ({
    hand: G.hands[playerID] ?? [],
    deck: G.deck.length,
    top: G.top,
    points: G.points,
  }),
};

module.exports = { game, MOVES, SEATS };
