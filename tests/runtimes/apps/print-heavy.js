import { checkHeavy } from "./heavy.js";

console.log(JSON.stringify(await checkHeavy()));
