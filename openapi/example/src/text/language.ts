// This module chooses the page's language from the browser's list of preferred languages.

/** The BCP 47 tags of the languages that have a catalogue. */
const LANGUAGES = ["en", "zh-Hans"] as const;
export type Language = (typeof LANGUAGES)[number];

const primaryOf = (tag: string) => tag.toLowerCase().split("-")[0];

// Only the first part of a tag has to match, so `zh-TW` gets Simplified Chinese and not English.
const closestTo = (wanted: string) => LANGUAGES.find((tag) => primaryOf(tag) === primaryOf(wanted));

export const language: Language = navigator.languages.map(closestTo).find(Boolean) ?? "en";
