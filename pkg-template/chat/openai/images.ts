// What an image costs, by "Images and vision" in OpenAI's API guides.

import { imageDimensionsFromData } from "image-dimensions";
import { baseModel } from "../../models.ts";
import { type Fields, fieldsOf } from "../fields.ts";

type Size = [width: number, height: number];

/** A base price, and that of each square of 512 pixels. */
type Tiles = { base: number; tile: number };

/** The longest side and the most patches of 32 pixels that an image is shrunk to. */
type Bounds = [side: number, patches: number];

/** The price of 100 patches, and the bounds for each `detail`. */
type Patches = { percent: number; details: Record<string, Bounds | undefined> };

const SMALL: Bounds = [512, Infinity];
const HIGH: Bounds = [2048, 2500];
const LARGE: Bounds = [2048, 6144];
const ORIGINAL: Bounds = [6000, 10_000];
const WHOLE: Bounds = [65_535, Infinity];

const always = (bounds: Bounds) => ({ low: bounds, high: bounds, auto: bounds });
const FIRST_PATCHES = always([Infinity, 1536]);

/** By a model's name, without its date. */
const RULES: [RegExp, Tiles | Patches][] = [
  [/^(gpt-4o|chatgpt-4o-latest|gpt-4\.1|gpt-4\.5-preview|gpt-4-turbo)$/, { base: 85, tile: 170 }],
  [/^gpt-4o-mini$/, { base: 2833, tile: 5667 }],
  [/^gpt-5(\.1)?(-chat-latest)?$/, { base: 70, tile: 140 }],
  [/^(o1|o1-pro|o3)$/, { base: 75, tile: 150 }],
  [/^o4-mini$/, { percent: 172, details: FIRST_PATCHES }],
  [/^gpt-4\.1-nano$/, { percent: 246, details: FIRST_PATCHES }],
  [/^gpt-5-mini$/, { percent: 120, details: FIRST_PATCHES }],
  [/^gpt-5-nano$/, { percent: 150, details: FIRST_PATCHES }],
  [/^gpt-4\.1-mini$/, { percent: 162, details: always(LARGE) }],
  [/^gpt-5\.2$/, { percent: 120, details: always(LARGE) }],
  [/^gpt-5\.4(-mini|-nano)?$/, { percent: 120, details: { low: LARGE, high: HIGH, auto: HIGH, original: ORIGINAL } }],
  [/^gpt-5\.5$/, { percent: 120, details: { low: SMALL, high: HIGH, auto: ORIGINAL, original: ORIGINAL } }],
  [/^gpt-5\.6-(sol|terra|luna)$/, { percent: 120, details: { low: SMALL, high: HIGH, auto: WHOLE, original: WHOLE } }],
  [/^gpt-6-astra$/, { percent: 120, details: { low: SMALL, high: [65_535, 2500], auto: WHOLE, original: WHOLE } }],
];

/** An image's size is nearly always within so many characters of its base64. */
const HEAD = 1 << 16;

const squares = ([width, height]: Size, side: number) => Math.ceil(width / side) * Math.ceil(height / side);

/** `size` times `to / from`, if that is smaller. */
const shrink = (size: Size, from: number, to: number, round: (pixels: number) => number) =>
  from <= to ? size : (size.map((side) => Math.max(1, round((side * to) / from))) as Size);

const within = (size: Size, longest: number) => shrink(size, Math.max(...size), longest, Math.round);

function tiles(size: Size): number {
  const fitted = within(size, 2048);
  return squares(shrink(fitted, Math.min(...fitted), 768, Math.floor), 512);
}

function patches(size: Size, [longest, most]: Bounds): number {
  const fitted = within(size, longest);
  if (squares(fitted, 32) <= most) return squares(fitted, 32);
  // The image shrinks to the area of `most` patches, and then until one side is a whole number of them.
  const scale = Math.sqrt((32 * 32 * most) / (fitted[0] * fitted[1]));
  const whole = fitted.map((side) => 32 * Math.max(1, Math.floor((side * scale) / 32 + 1e-9)));
  const tighter = whole[0] / fitted[0] <= whole[1] / fitted[1] ? 0 : 1;
  return Math.min(most, squares(shrink(fitted, fitted[tighter], whole[tighter], Math.floor), 32));
}

function measure(bytes: Uint8Array): Size | undefined {
  const { width, height } = imageDimensionsFromData(bytes) ?? {};
  return width && height ? [width, height] : undefined;
}

/** `source` is bytes, base64, or a URL. Only a `data:` URL can be measured. */
function sizeOf(source: unknown): Size | undefined {
  if (ArrayBuffer.isView(source)) return measure(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  if (source instanceof ArrayBuffer) return measure(new Uint8Array(source));
  const base64 = String(source).replace(/^data:[^,]*;base64,/i, "");
  const decode = (text: string) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
  try {
    return measure(decode(base64.replace(/\s/g, "").slice(0, HEAD))) ?? measure(decode(base64));
  } catch {
    return undefined;
  }
}

/** The tokens of an image `part` in any API's shape, or else why they cannot be told. */
export function imageTokens(model: string, part: Fields): number | string {
  const name = baseModel(model).replace(/-\d{4}-\d\d-\d\d$/, "");
  const [, rule] = RULES.find(([pattern]) => pattern.test(name)) ?? [];
  if (!rule) return `no rule is known for the images of ${JSON.stringify(model)}`;

  const nested = fieldsOf(part.image_url ?? part.source);
  const ofAiSdk = fieldsOf(fieldsOf(part.providerOptions ?? part.providerMetadata).openai).imageDetail;
  const detail = String(nested.detail ?? part.detail ?? ofAiSdk ?? "auto");
  if ("base" in rule && detail === "low") return rule.base;
  const size = sizeOf(nested.url ?? nested.data ?? part.image_url ?? part.image ?? part.url ?? part.data);
  if (!size) return "its size cannot be read from the message";
  if ("base" in rule) return rule.base + rule.tile * tiles(size);
  const bounds = Object.hasOwn(rule.details, detail) && rule.details[detail];
  return bounds ? Math.ceil((patches(size, bounds) * rule.percent) / 100) : `${name} has no detail ${detail}`;
}
