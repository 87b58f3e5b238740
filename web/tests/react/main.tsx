import "@rollwright/elements";
import type {} from "@rollwright/elements/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const given = new URLSearchParams(location.search);

function App() {
  const [heard, setHeard] = useState<string[]>([]);
  return (
    <>
      <rollwright-board
        server={given.get("server") ?? ""}
        api-key={given.get("key") ?? ""}
        game="backgammon"
        players="human level:5"
        position={given.get("position") ?? ""}
        options={{ gammons: true }}
        words={{ done: "Fertig" }}
        pace={0}
        onrollwright-move={({ detail }) => setHeard((old) => [...old, detail.move.notation])}
      />
      <output>{heard.length} moves heard</output>
      {/* @ts-expect-error The types know the themes. */}
      <rollwright-replay theme="pink" />
    </>
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<App />);
