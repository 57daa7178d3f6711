"use strict";
// Every page works without these. Each file has one job, and keeps its names inside a block.
{% for job in [
  "controls",
  "refresh",
  "drafts",
  "files",
] %}
{% include "web/scripts/" ~ job ~ ".js" %}

{% endfor %}
{% for game in games %}
{% include "games/" ~ game ~ "/page.js" ignore missing %}
{% endfor %}
