"""The processes: web, worker, SMTP listener, and all three in one."""
