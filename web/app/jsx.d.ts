import type { HTMLAttributes } from "preact";
import type { BoardProperties, RollwrightEvents } from "../elements/elements";
import type { Viewer } from "../elements/study/viewer";

interface Props extends HTMLAttributes<HTMLElement>, Partial<BoardProperties> {
  viewer?: Viewer;
  viewpoint?: number;
  "onrollwright-move"?(event: RollwrightEvents["rollwright-move"]): void;
}

declare module "preact" {
  namespace JSX {
    interface IntrinsicElements {
      "rollwright-board": Props;
      "rollwright-replay": Props;
    }
  }
}
