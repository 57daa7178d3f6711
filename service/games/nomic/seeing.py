"""Build a member's view, and for the suite change all that it leaves out."""

from service.engine import Dealer, Dice
from service.games.nomic import intents, statutes
from service.games.nomic.assets import currencies
from service.games.nomic.drafts import spell_out
from service.games.nomic.proposals import title_of
from service.games.nomic.state import NomicState, Proposal
from service.games.nomic.tally import AGAINST, FOR
from service.games.nomic.view import NomicView, SeenCase, SeenIntent, SeenMember, SeenProposal
from service.games.nomic.voting import may_vote
from service.games.pooker import market
from service.games.pooker.view import view as pooker_view

_SHOWN = 600


def view(state: NomicState, dealer: Dealer, seat: str | None) -> NomicView:
    names, usual = currencies(dealer), state.number("strength")
    return NomicView(
        me=seat,
        members={
            name: SeenMember(
                active=member.active,
                bot=name in dealer.books.bots,
                strength=state.strengths.get(name, usual),
                balances={currency: dealer.balance(name, currency) for currency in names},
            )
            for name, member in state.members.items()
        },
        currencies=names,
        officers=dict(state.officers),
        settings=dict(state.settings),
        rules=len(state.rules),
        next_proposal=dealer.next_number("proposal"),
        mover=state.turn.mover if state.turn else None,
        proposals=[_proposal(state, proposal, seat) for proposal in state.proposals],
        cases=[
            SeenCase(c.number, c.caller, c.statement, c.judge, c.verdict, list(c.appellants))
            for c in state.cases
        ],
        intents=[
            SeenIntent(
                number=intent.number,
                author=intent.author,
                action=intent.action,
                condition=intents.condition(intent),
                supporters=list(intent.supporters),
                objectors=list(intent.objectors),
                obstacle=intents.obstacle(state, intent),
            )
            for intent in state.intents
        ],
        roll_commitment=dealer.roll_commitment,
        pooker=pooker_view(state.pooker, dealer, seat) if state.pooker else None,
    )


def _proposal(state: NomicState, proposal: Proposal, seat: str | None) -> SeenProposal:
    text = spell_out(proposal.draft.changes)
    return SeenProposal(
        number=proposal.number,
        author=proposal.author,
        title=title_of(proposal.draft),
        text=text[:_SHOWN],
        cut=len(text) > _SHOWN,
        terms=str(proposal.terms),
        secret=proposal.secret,
        voters=len(proposal.votes),
        votes={v: vote for v, vote in proposal.votes.items() if v == seat or not proposal.secret},
        may_vote=may_vote(state, seat or "", proposal),
        conflict=statutes.conflict(state, proposal.bases),
    )


def redeal(state: NomicState, dealer: Dealer, seat: str | None, dice: Dice) -> None:
    for proposal in (proposal for proposal in state.proposals if proposal.secret):
        for voter in (voter for voter in proposal.votes if voter != seat):
            proposal.votes[voter] = dice.choice([FOR, AGAINST])
    if state.pooker:
        market.redeal(state.pooker, dealer, seat, dice)
