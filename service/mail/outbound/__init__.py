"""Write the mail that the outbox owes, and send it."""
