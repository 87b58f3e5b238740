import { render } from "preact";
import "../elements/index";
import { systemColours } from "../elements/styles/theme";
import { navigate } from "./navigation";
import { acceptPasteAndDrop } from "./pasteAndDrop";
import { App } from "./screens/App";

const colours = new CSSStyleSheet();
colours.replaceSync(systemColours(":root"));
document.adoptedStyleSheets = [colours];

navigate();
acceptPasteAndDrop();
render(<App />, document.getElementById("app") ?? document.body);
