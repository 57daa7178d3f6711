"""Read a member's mail as actions and talk. When in doubt, say so and do nothing."""

from service.games.nomic.reading.message import read

__all__ = ["read"]
