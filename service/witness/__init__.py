"""Keep a site's checkpoints on another machine, and raise an alarm if its history changes."""
