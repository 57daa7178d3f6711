"""The processes: web, worker, SMTP listener, and all three in one."""

import gc

# By default Python looks for cycles every 700 objects, and so many times in a start or a batch.
gc.set_threshold(20_000, 10, 10)
