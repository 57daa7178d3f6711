"""SQL for what runs at every move, where the ORM would cost more than the rules."""
