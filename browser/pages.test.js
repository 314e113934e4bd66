// One process runs all the tests, so that they share a browser and the pages that have been made.

import "./viewer.js";
import "./results.js";
import "./paper.js";
