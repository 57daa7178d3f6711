"""The one road: from the inbox, through the rules, to the log and the outbox."""
