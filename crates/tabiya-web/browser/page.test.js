/** The suites share one process, and so one host and one browser. */

import "./playing.js";
import "./saving.js";
import "./transfer.js";
import "./studying.js";
import "./preparing.js";
import "./losing.js";
import "./scale.js";
import "./site.js";
import "./access.js";
