"""Pooker: trade cards, then show poker hands for points."""
