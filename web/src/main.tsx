import { render } from "preact";
import { App } from "./screens/App";

render(<App />, document.getElementById("app") ?? document.body);
