"""The 50 states of the big board."""

from service.engine import Vocabulary

# fmt: off
POSTAL_CODES = {
    "Alabama": "AL", "Alaska": "AK", "Arizona": "AZ", "Arkansas": "AR",
    "California": "CA", "Colorado": "CO", "Connecticut": "CT", "Delaware": "DE",
    "Florida": "FL", "Georgia": "GA", "Hawaii": "HI", "Idaho": "ID",
    "Illinois": "IL", "Indiana": "IN", "Iowa": "IA", "Kansas": "KS",
    "Kentucky": "KY", "Louisiana": "LA", "Maine": "ME", "Maryland": "MD",
    "Massachusetts": "MA", "Michigan": "MI", "Minnesota": "MN", "Mississippi": "MS",
    "Missouri": "MO", "Montana": "MT", "Nebraska": "NE", "Nevada": "NV",
    "New Hampshire": "NH", "New Jersey": "NJ", "New Mexico": "NM", "New York": "NY",
    "North Carolina": "NC", "North Dakota": "ND", "Ohio": "OH", "Oklahoma": "OK",
    "Oregon": "OR", "Pennsylvania": "PA", "Rhode Island": "RI", "South Carolina": "SC",
    "South Dakota": "SD", "Tennessee": "TN", "Texas": "TX", "Utah": "UT",
    "Vermont": "VT", "Virginia": "VA", "Washington": "WA", "West Virginia": "WV",
    "Wisconsin": "WI", "Wyoming": "WY",
}
# fmt: on
STATES = list(POSTAL_CODES)
RANDOM = "random"

# These codes are English words too. Each names only itself, so that it is asked about and is
# neither taken for its state nor skipped as a filler.
DOUBTFUL_CODES = {
    code: state
    for state, code in POSTAL_CODES.items()
    if code in ("HI", "IN", "ME", "OH", "OK", "OR")
}


def _spellings(state: str) -> list[str]:
    code = POSTAL_CODES[state]
    first, _, rest = state.partition(" ")
    spellings = [] if code in DOUBTFUL_CODES else [code]
    if first in ("North", "South", "West"):
        spellings.append(f"{first[0]} {rest}")
    if first in ("North", "South"):
        spellings.append(rest)
    return spellings


_SPELLINGS: dict[str, list[str]] = {code: [] for code in DOUBTFUL_CODES}
_SPELLINGS |= {state: _spellings(state) for state in STATES}
STATE_NAMES = Vocabulary(_SPELLINGS)
HOME_NAMES = Vocabulary(_SPELLINGS | {RANDOM: ["at random", "anywhere"]})
