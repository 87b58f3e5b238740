import { useEffect, useState } from "preact/hooks";
import { reducedMotion } from "./motion";

// Each face's pips, as cells of a 3 x 3 grid.
const FACES = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const TUMBLES = 5;
const TUMBLE_MS = 70;

/** A die 48 wide around the origin. It tumbles when it appears, so give each roll a new `key`. */
export function Die({ value, kind = "" }: { value: number; kind?: string }) {
  const [tumbles, setTumbles] = useState(reducedMotion.matches ? 0 : TUMBLES);
  useEffect(() => {
    if (tumbles === 0) return;
    const timer = setTimeout(() => setTumbles(tumbles - 1), TUMBLE_MS);
    return () => clearTimeout(timer);
  }, [tumbles]);

  return (
    <g class={`die ${kind}`}>
      <rect x={-24} y={-24} width={48} height={48} rx={10} />
      {FACES[(value - 1 + 5 * tumbles) % 6]?.map((cell) => (
        <circle
          key={cell}
          cx={12.5 * ((cell % 3) - 1)}
          cy={12.5 * (Math.floor(cell / 3) - 1)}
          r={4.6}
        />
      ))}
    </g>
  );
}
