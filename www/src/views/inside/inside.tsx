import { TextPanel } from "../text-panel.tsx";
import { StagesPanel } from "./stages.tsx";
import { TokenPanel } from "./token-panel.tsx";

export function InsideView() {
  return (
    <div class="view inside-view">
      <TextPanel />
      <TokenPanel />
      <StagesPanel />
    </div>
  );
}
