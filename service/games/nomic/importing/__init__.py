"""Read the ruleset and the balances of a nomic that is being moved in."""
