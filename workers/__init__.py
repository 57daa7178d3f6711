"""The processes: web, worker, SMTP listener, and all three in one."""

import gc

# By default Python looks for cycles every 700 objects, and so many times in a start or a batch.
# Each look stops every thread, and one at 20,000 objects or more would take tens of milliseconds.
gc.set_threshold(4_000, 5, 100)
