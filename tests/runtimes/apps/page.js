import { checkAll } from "./check-all.js";

checkAll().then((result) => {
  document.querySelector("output").textContent = JSON.stringify(result);
});
