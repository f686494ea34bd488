// scumble-standalone.js, which needs no other file: the script of an exported page, and the module of a notebook's widget.

import full from "glue:full";
import packed from "packed:full";
import { ScumbleApp } from "../app/app.js";
import { define } from "../dom.js";
import { useBuilds } from "../engine.js";
import { render } from "../notebook.js";
import { unpack } from "../packed.js";
import { ScumbleViewer } from "../viewer.js";

useBuilds({ glue: full, compile: async () => WebAssembly.compile(await unpack(packed)) });
define("scumble-viewer", ScumbleViewer);
define("scumble-app", ScumbleApp);

export default { render };
