/** The suites share one process, and so one server and one browser. */

import "./playing.js";
import "./saving.js";
import "./transfer.js";
import "./access.js";
