// URLs, and the secrets in them: a password, or a signature in the query.

/** A path whose ending says that it is a file, and not a folder. */
export const FILE_PATH = /\.(json|txt|model|tiktoken|bin|subword|gguf)$/i;

/** The parameters with which S3, CloudFront, Google's and Alibaba's stores, and most CDNs sign a URL. */
const SIGNATURE =
  /^(x-(amz|goog|oss)-.*|sig(nature)?|hmac|expires|policy|key-?(pair-id|name)|(aws|oss)accesskeyid|googleaccessid)$/i;
/** Azure's, which are only that beside a `sig`. */
const AZURE_SIGNATURE = /^(s[eiprstv]|s(pr|rt|ip|dd)|sk(oid|tid|[estv]))$/;
/** These may also say which file is meant, as in `/download?token=…`. */
const CREDENTIAL = /^((access_?|auth_?)?token|auth(orization)?|api_?key|jwt|exp)$/i;

/** Safari has `URL.canParse` only from version 17. */
export function parseUrl(text: string, base?: string): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

/** `url` less what only grants access, so that every signed URL of a file gives the same one. */
export function withoutSignature(url: URL): URL {
  const pathTellsFile = FILE_PATH.test(url.pathname) || url.pathname.endsWith("/");
  const isSignature = (name: string) =>
    SIGNATURE.test(name) ||
    (url.searchParams.has("sig") && AZURE_SIGNATURE.test(name)) ||
    (pathTellsFile && CREDENTIAL.test(name));
  const bare = new URL(url);
  for (const name of url.searchParams.keys()) if (isSignature(name)) bare.searchParams.delete(name);
  bare.hash = "";
  return bare;
}

/** `text` less the user, the password and the query of each URL in it. */
export function withoutSecrets(text: string): string {
  return text.replace(/\?\S+/g, "").replace(/\/\/([^\s/]*:\S*|[^\s/]*)@/g, "//");
}

/** Takes the user and password out of `url`, where `fetch` refuses them, and gives them as an `Authorization`. */
export function takeCredentials(url: URL): string | undefined {
  if (!url.username && !url.password) return;
  const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  url.username = url.password = "";
  return `Basic ${btoa(bytes)}`;
}
