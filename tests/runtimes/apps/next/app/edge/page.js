import { check } from "../../../check.js";

export const runtime = "edge";

// A page, since Next 16 cannot build any edge route handler with webpack.
export default function Page() {
  return <output>{JSON.stringify(check())}</output>;
}
