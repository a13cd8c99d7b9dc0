import { checkAll } from "./check-all.js";

console.log(JSON.stringify(await checkAll()));
