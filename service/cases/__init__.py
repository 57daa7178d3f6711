"""What is shown of the mail behind a dispute, and the case file that gathers it."""
