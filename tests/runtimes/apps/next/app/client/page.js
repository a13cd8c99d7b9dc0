"use client";
import { useEffect, useState } from "react";
import { check } from "../../../check.js";

export default function Page() {
  const [result, setResult] = useState();
  useEffect(() => setResult(check()), []);
  return <output>{JSON.stringify(result)}</output>;
}
