import { render } from "preact";
import { App } from "./screens/App";
import { navigate } from "./screens/navigation";

navigate();
render(<App />, document.getElementById("app") ?? document.body);
