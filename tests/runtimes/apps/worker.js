import { checkAll } from "./check-all.js";

export default { fetch: async () => Response.json(await checkAll()) };
