"""One table: loading it, its log, its seats, and what each seat sees."""
