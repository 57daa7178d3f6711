"""Take a mail in, and find the seat or the request that it is about."""
