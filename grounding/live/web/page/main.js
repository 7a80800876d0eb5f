// Each module wires up its own part of the page when it is imported.

import "./keys.js";
import "./lexicon.js";
import "./setup.js";
import "./study.js";
import { pause } from "./dom.js";
import { followPicture } from "./picture.js";
import { refreshState } from "./store.js";

const STATE_EVERY_MS = 300;

followPicture();
for (;;) {
  await refreshState().catch(reportError);
  await pause(STATE_EVERY_MS);
}
