// Where chunks end in each format. budget.test.js has the promises that hold for any text.
import fc from "fast-check";
import t from "subword/cl100k_base";
import r50k from "subword/r50k_base";
import { describe, expect, test } from "vitest";

const pieces = (text, options) => t.chunk(text, options).map((chunk) => chunk.text);
const prose = (words) => `${"Sand and salt ".repeat(words / 3).trim()}.`;

/** With a little room to spare in each chunk, the parts are the chunks, whichever way their lines end. */
function splitsInto(format, ...given) {
  for (const parts of [given, given.map((part) => part.replaceAll("\n", "\r\n"))]) {
    const maxTokens = Math.max(...parts.map((part) => t.count(part))) + 5;
    expect(pieces(parts.join(""), { maxTokens, format })).toEqual(parts);
  }
}

describe("text", () => {
  test.each(["big ? Big", "so Mr. Smith", "e.g. The", "U.S. Army", "to J. Doe", "No. 5", "1. First", "a! = B"])(
    "has no sentence that ends within %s",
    (phrase) => splitsInto("text", `${"and on ".repeat(9)}\n`, `${phrase} ${"and on ".repeat(5)}`),
  );

  test("still ends a sentence before a small letter, or after a French space, if it must", () => {
    splitsInto("text", `${"and on ".repeat(9)}it went. `, "and on ".repeat(7));
    splitsInto("text", `${"et puis ".repeat(9)}quoi ? `, `Rien ${"et puis ".repeat(7)}`);
  });
});

describe("Markdown", () => {
  const fence = "```sh\n# a comment\nmake\n\nmake install\n```\n";
  const table = "Name | Size\n--- | ---\nsand | 1\nsalt | 2\n";
  const item = "- Sand\n\n  and more of it\n  - and salt\n";
  const headings = (text) => t.chunk(text, { maxTokens: 12, format: "markdown" }).at(-1).headings;

  test("ends with a section, before a later block", () => {
    splitsInto("markdown", `# A\n\n${prose(30)}\n\n`, `## B\n\nGo.\n\n${prose(21)}\n`);
  });

  test("keeps headings with what follows them", () => {
    splitsInto("markdown", `${prose(30)}\n\n`, `## B\n\nC\n---\n\n${prose(21)}\n`);
    const [first] = pieces(`# Title\n\n${prose(90)}`, { maxTokens: 20, format: "markdown" });
    expect(first).toMatch(/^# Title\n\nSand and salt/);
  });

  test.each([fence, table, item, fence.replaceAll("`", "~"), fence.replace(/^(?=.|\n)/gm, "> ")])(
    "does not split a block that fits: %j",
    (block) => {
      for (let words = 3; words < 30; words += 3) {
        const text = `${prose(words)}\n\n${block}\n${prose(12)}\n`;
        const chunks = pieces(text, { maxTokens: t.count(block) + 1, format: "markdown" });
        expect(chunks.filter((chunk) => chunk.includes(block))).toHaveLength(1);
      }
    },
  );

  test("joins short sections, but not to the rest of a long one", () => {
    const short = "## B\n\nGo.\n\n## C\n\nStop.\n";
    splitsInto("markdown", `## A\n\n${prose(60)}\n\n`, `${prose(9)}\n\n`, short);
  });

  test("keeps front matter with the first section", () => {
    splitsInto("markdown", `---\ntitle: x\n---\n\n# A\n\n${prose(21)}\n\n`, `${prose(21)}\n`);
  });

  test("finds a fence or a table that follows a line directly", () => {
    for (const block of [fence, table]) splitsInto("markdown", `${prose(12)}\n`, block);
  });

  test("prefers a line to a sentence", () => {
    splitsInto("markdown", `${prose(18)} And then\n`, `so. ${prose(15)}`);
  });

  test.each([
    ["# A\n\n## B\n\n### C\n\nx\n\n## D ##", ["A", "D"]],
    ["\ufeff# Ünï 🦜\r\n\r\n### C#\r", ["Ünï 🦜", "C#"]],
    ["A\n===\n\nx\n\nB\n--", ["A", "B"]],
    ["---\ntitle: x\n# no\n---\n# A", ["A"]],
    ["# A\n````\n```\n# no\n````", ["A"]],
    ["# A\n- ```\n  # no\n  ```\n\n    # no\n\n#no\n\n> # no\n\n<!--\n# no\n-->\n\n---", ["A"]],
    ["# A\n- x\n  ```\n## B", ["A", "B"]],
    ["```x``` is no fence\n# A", ["A"]],
    ["No heading", []],
  ])("knows the headings of %j", (text, expected) => {
    expect(headings(`${text}\n\n${prose(30)}`)).toEqual(expected);
  });

  test("overlaps within a section, and not into the next", () => {
    const text = `## A\n\n${`${prose(9)}\n\n`.repeat(9)}## B\n\n${prose(24)}`;
    const chunks = t.chunk(text, { maxTokens: 40, overlap: 8, format: "markdown" });
    expect(chunks[1].start).toBeLessThan(chunks[0].end);
    expect(chunks.at(-1)).toMatchObject({ start: text.indexOf("## B"), headings: ["B"] });
  });
});

describe("code", () => {
  const body = "  let a = 1;\n\n  let b = a + 1;\n  return a * b;\n";

  test.each(["// Adds.\n", "/**\n * Adds.\n\n */\n", "# Adds.\n@cached\n"])("keeps %j with its function", (comment) => {
    splitsInto("code", `function f() {\n${body}${body}}\n\n`, `${comment}function g() {\n${body}}\n`);
  });

  test("splits a class that does not fit between its methods", () => {
    const method = (name) => `    # About ${name}\n    def ${name}(self):\n        a = 1\n\n        return a\n\n`;
    splitsInto("code", `class A:\n${method("f")}`, method("g"), method("h"));
  });

  test("overlaps by whole lines", () => {
    const text = "total = total + 1\n".repeat(20);
    const chunks = t.chunk(text, { maxTokens: 40, overlap: 10, format: "code" });
    expect(chunks[0].end - chunks[1].start).toBe("total = total + 1\n".length);
  });
});

test.each(["text", "markdown", "code"])("%s is covered, within the budget and the overlap", (format) => {
  const marks = ["# ", "## ", "- ", "1. ", "> ", "```", "---", "===", "| a |", "|-|", "<!--", "-->", "/*", "*/", "// "];
  const words = ["word", " Unbelievably", ". ", "\n", "\n", "\n\n", "\r\n", "  ", "\t", "}", "猫", "🦜", "\ufeff"];
  const texts = fc.array(fc.constantFrom(...marks, ...words, ...words), { maxLength: 200, size: "max" });
  const budgets = fc.integer({ min: 6, max: 60 });
  const holds = (parts, maxTokens, share, tokenizer) => {
    const [text, overlap] = [parts.join(""), Math.floor(share * maxTokens)];
    let last = { start: -1, end: 0 };
    for (const chunk of tokenizer.chunk(text, { maxTokens, overlap, format })) {
      expect(chunk.count).toBe(tokenizer.count(chunk.text));
      expect(
        chunk.count <= maxTokens && chunk.start > last.start && chunk.start <= last.end && chunk.end > last.end,
      ).toBe(true);
      expect(tokenizer.count(text.slice(chunk.start, last.end))).toBeLessThanOrEqual(overlap);
      expect("headings" in chunk).toBe(format === "markdown");
      last = chunk;
    }
    expect(last.end).toBe(text.length);
  };
  fc.assert(fc.property(texts, budgets, fc.constantFrom(0, 0.2, 0.7), fc.constantFrom(t, r50k), holds), {
    seed: 2,
    numRuns: 600,
  });
});

test("an unknown format is refused", () => {
  expect(() => t.chunk("a", { maxTokens: 5, format: "html" })).toThrow(/format must be one of/);
});
