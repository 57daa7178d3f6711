"""From the text that a seat has sent to moves and table commands."""
