// The elements as JSX, for React 19: `import type {} from "@rollwright/elements/react"`.
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type {
  BoardProperties,
  RollwrightBoard,
  RollwrightEvents,
  RollwrightReplay,
  TableProperties,
} from "./elements.js";

type Handlers = {
  [Name in keyof RollwrightEvents as `on${Name}`]?: (event: RollwrightEvents[Name]) => void;
};

type Props<Element, Own> = DetailedHTMLProps<HTMLAttributes<Element>, Element> &
  Handlers &
  Partial<Own> & {
    server?: string;
    "api-key"?: string;
    pace?: number | string;
    theme?: "light" | "dark";
    viewpoint?: number | string;
  };

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "rollwright-board": Props<
        RollwrightBoard,
        BoardProperties & { players: string; position: string; seed: string; tutor: boolean }
      >;
      "rollwright-replay": Props<
        RollwrightReplay,
        TableProperties & { src: string; mistakes: boolean }
      >;
    }
  }
}
