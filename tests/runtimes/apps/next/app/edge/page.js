import { checkAll } from "../../../check-all.js";

export const runtime = "edge";

// A page, since Next 16 cannot build any edge route handler with webpack.
export default async function Page() {
  return <output>{JSON.stringify(await checkAll())}</output>;
}
