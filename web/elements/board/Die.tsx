import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePace } from "./context";

// Each face's pips, as cells of a 3 x 3 grid.
const FACES = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const TUMBLES = 5;
const TUMBLE_MS = 70;
const THROW_MS = 450;
const THROWN = { transform: ["translate(-26px, -14px) rotate(-260deg) scale(0.6)", "none"] };

/** A die 48 wide around the origin. It tumbles when it appears, so give each roll a new `key`. */
export function Die({ value, kind = "" }: { value: number; kind?: string }) {
  const pace = usePace();
  const die = useRef<SVGGElement>(null);
  const [tumbles, setTumbles] = useState(pace > 0 ? TUMBLES : 0);
  useLayoutEffect(() => {
    if (pace > 0) die.current?.animate(THROWN, { duration: THROW_MS * pace, easing: "ease-out" });
  }, []);
  useEffect(() => {
    if (tumbles === 0) return;
    const timer = setTimeout(() => setTumbles(tumbles - 1), TUMBLE_MS * pace);
    return () => clearTimeout(timer);
  }, [tumbles]);

  return (
    <g ref={die} class={`die ${kind}`}>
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
