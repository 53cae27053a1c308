import type { Breach } from "../format/spec.ts";
import type { RuleName } from "./rules.ts";

/** Only formats that their issuers made recognisable, so that a finding is nearly always right. */
const FORMATS: Record<string, RegExp> = {
  "An AWS access key": /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  "A GitHub token": /gh[pousr]_[A-Za-z\d]{36,255}|github_pat_\w{50,255}/,
  "A GitLab token": /glpat-[\w-]{20,255}/,
  "A Slack token": /xox[abeprs]-\d{8,20}-[\w-]{10,255}/,
  "A Slack webhook": /hooks\.slack\.com\/services\/T\w{8,12}\/B\w{8,12}\/\w{20,32}/,
  "An Anthropic or OpenAI key": /sk-(?:ant|proj|svcacct|admin)-[\w-]{32,255}|sk-[A-Za-z\d]{40,255}/,
  "A Google API key": /AIza[\w-]{35}/,
  "A Stripe key": /[sr]k_live_[A-Za-z\d]{20,255}/,
  "An npm token": /npm_[A-Za-z\d]{36}/,
  "A PyPI token": /pypi-AgE[\w-]{50,400}/,
  "A Hugging Face token": /hf_[A-Za-z\d]{34,64}/,
  "A SendGrid key": /SG\.[\w-]{22}\.[\w-]{43}/,
  "A private key":
    /BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\[nr]|\s|[\w-]{1,20}: .{1,80}\n){0,40}[A-Za-z\d+/]{20}[^-]{0,20000}/,
};
const KINDS = Object.keys(FORMATS);
const ANY_FORMAT = new RegExp(Object.values(FORMATS).map(({ source }) => `(${source})`).join("|"), "g");
/** The end of a word, unless it is an escape such as `\n` or `%3D`. */
const WORD_END = /[A-Za-z\d]$(?<!\\[nrt]|%[\dA-F]{2})/;
const PLACEHOLDER = /x{6}|example|your[_-]|placeholder|redacted|0{10}/i;
const ASSIGNED = /((?:key|token|secret|password)\w{0,20}["']?\s{0,3}[:=]\s{0,3}["']?)([\w+/=-]{16,})/gi;

export function* checkCredentials(text: string): Generator<Breach<RuleName>> {
  for (const match of text.matchAll(ANY_FORMAT)) {
    if (
      PLACEHOLDER.test(match[0].slice(0, 100)) || WORD_END.test(text.slice(Math.max(0, match.index - 3), match.index))
    ) continue;
    const kind = KINDS[match.findLastIndex((group) => group !== undefined) - 1];
    yield { rule: "credential", message: `${kind} is written here`, at: match.index };
  }
}

/** For all that a report quotes. It hides more than the rule reports, and keeps the length, so columns still hold. */
export function redact(text: string): string {
  const stars = (secret: string): string => secret.replace(/[^\r\n]/g, "*");
  const known = text.replace(ANY_FORMAT, stars);
  // A recognisable key often stands beside its unrecognisable secret.
  const masked = known === text
    ? text
    : known.replace(/[\w+/=-]{16,}/g, (run) => /\d/.test(run) || !/[/_-]/.test(run) ? stars(run) : run);
  const hideSecond = (_: string, label: string, secret: string): string => label + stars(secret);
  return masked.replace(ASSIGNED, hideSecond).replace(/(:\/\/[^\s:/@]{0,100}:)([^\s@]{1,200})(?=@)/g, hideSecond);
}
