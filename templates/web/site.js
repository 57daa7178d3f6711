"use strict";
// Every page works without these. Each file has one job, and keeps its names inside a block, but
// for those that later files use. One that alters the page comes after "refresh", and does its work
// again on the event "refreshed".
{% for job in [
  "controls",
  "patch",
  "in_use",
  "steady",
  "refresh",
  "drafts",
  "files",
  "copy",
  "double_taps",
] %}
{% include "web/scripts/" ~ job ~ ".js" %}

{% endfor %}
{% for game in games %}
{% include "games/" ~ game ~ "/page.js" ignore missing %}
{% endfor %}
