import { checkAll } from "../../../check-all.js";

export const dynamic = "force-dynamic";
export const GET = async () => Response.json(await checkAll());
