import "./package.js";
import { ScumbleApp } from "../app/app.js";
import { define } from "../dom.js";

define("scumble-app", ScumbleApp);
const app = document.querySelector<ScumbleApp>("scumble-app");
if (app) app.viewer.src = new URLSearchParams(location.search).get("src") ?? "assets/section.json";
