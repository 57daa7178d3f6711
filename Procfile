release: turnpost migrate
web: turnpost web
worker: turnpost worker
smtp: turnpost smtp
