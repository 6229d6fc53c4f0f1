// These functions format numbers, dates and lists in the page's language.

import { language } from "./language";

const numbers = (options?: Intl.NumberFormatOptions) =>
  new Intl.NumberFormat(language, options).format;
const decimals = (digits: number) =>
  numbers({ minimumFractionDigits: digits, maximumFractionDigits: digits, useGrouping: false });

const [oneDecimal, twoDecimals] = [decimals(1), decimals(2)];
const withSign = numbers({ signDisplay: "always" });
// Round as the service's explanations do, so that a risk of one in eight is 12% in both.
const PERCENT = { style: "percent", roundingMode: "halfEven" } as const;
const asPercent = numbers(PERCENT);
const pluralRules = new Intl.PluralRules(language);

export const number = numbers();
/** Formats a rating. Players write it without a separator, as they do a year. */
export const rating = decimals(0);
export const signed = (change: number) => withSign(change).replace("-", "−");

/** Formats a final time in seconds. All screens use this, so that a time always looks the same. */
export const seconds = (ms: number) => twoDecimals(ms / 1000);
export const roughSeconds = (ms: number) => oneDecimal(ms / 1000);

export const speed = twoDecimals;
/** Formats an efficiency, which can be over 100%. */
export const efficiency = numbers({
  style: "percent",
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});

/** Formats a chance as a percentage. An uncertain outcome is never rounded to 0% or 100%. */
export function percent(chance: number) {
  if (chance > 0 && chance < 0.01) return `<${asPercent(0.01)}`;
  return chance > 0.99 && chance < 1 ? `>${asPercent(0.99)}` : asPercent(chance);
}

type PluralForms = Partial<Record<Intl.LDMLPluralRule, string>> & { other: string };
export const plural = (count: number, forms: PluralForms) =>
  forms[pluralRules.select(count)] ?? forms.other;

export const list = (items: string[]) => new Intl.ListFormat(language).format(items);
export const alternatives = (items: string[]) =>
  new Intl.ListFormat(language, { type: "disjunction" }).format(items);

/** Formats a moment as a date in the player's time zone. */
export const date = (at: Date) => at.toLocaleDateString(language, { dateStyle: "medium" });
export const dateAndTime = (at: Date) =>
  at.toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });

// The days of the daily challenges begin at midnight UTC.
const DAY = { month: "long", day: "numeric", timeZone: "UTC" } as const;
export const day = (at: Date) => at.toLocaleDateString(language, DAY);
export const dayRange = (first: Date, last: Date) => `${day(first)} – ${day(last)}`;
export const weekday = (at: Date) =>
  at.toLocaleDateString(language, { weekday: "narrow", timeZone: "UTC" });
