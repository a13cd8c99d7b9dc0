"use client";
import { useEffect, useState } from "react";
import { checkAll } from "../../../check-all.js";

export default function Page() {
  const [result, setResult] = useState();
  useEffect(() => void checkAll().then(setResult), []);
  return <output>{JSON.stringify(result)}</output>;
}
