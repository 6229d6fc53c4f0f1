// Every text that a player can read or hear comes from `t`, the catalogue of the page's language.

import { type Catalogue, en } from "./en";
import { type Language, language } from "./language";
import { zhHans } from "./zh-hans";

const CATALOGUES: Record<Language, Catalogue> = { en, "zh-Hans": zhHans };

export const t = CATALOGUES[language];
export * as format from "./formats";
export { language };

/**
 * Returns the text for one of the service's codes. A later release of the service may add codes, so
 * the caller needs a default.
 */
export function lookUp<Text>(texts: Record<string, Text>, code: string | null | undefined) {
  return code && Object.hasOwn(texts, code) ? texts[code] : undefined;
}

export const nameText = (id: string, name: string | null) => name ?? t.player.guest(id.slice(0, 4));
export const presetText = (preset: string | null) => lookUp(t.presets, preset) ?? t.customSize;
