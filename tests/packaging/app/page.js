import { check } from "./check.js";

document.querySelector("output").textContent = JSON.stringify(check());
