"use strict";
{% for game in games %}
{% include "games/" ~ game ~ "/page.js" ignore missing %}
{% endfor %}
