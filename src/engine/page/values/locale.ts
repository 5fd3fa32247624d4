import { rememberedByText } from './plain.js';

/** The tag, if Intl knows its language. Left to itself, Intl would fall back on this machine's locale. */
export const knownLocale = rememberedByText((tag): string | undefined => {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag.replaceAll('_', '-'))[0];
  } catch {
    return tag.length > 3 ? knownLocale(tag.split(/[-_]/)[0]?.slice(0, 3) ?? '') : undefined;
  }
});

export const decimalMarkOf = rememberedByText((tag): string | undefined => {
  const locale = knownLocale(tag);
  return locale && new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(1.5)[1];
});

/** Which of the day and the month comes first in 03/05/2024. Plain `en` does not say: its countries differ. */
export const dateOrderOf = rememberedByText((tag): 'day' | 'month' | 'year' | undefined => {
  const locale = knownLocale(tag);
  if (!locale || locale === 'en' || locale === 'en-CA') return undefined;
  const types = new Intl.DateTimeFormat(locale, { calendar: 'gregory' }).formatToParts(0).map((part) => part.type);
  return types.find((type) => type === 'day' || type === 'month' || type === 'year');
});

/** The country that the tag names, or that its language all but implies. */
export const regionOf = rememberedByText((tag): string | undefined => {
  const known = knownLocale(tag);
  if (!known) return undefined;
  const locale = new Intl.Locale(known);
  return locale.region ?? (/^(en|es|fr|pt|ar)$/.test(locale.language) ? undefined : locale.maximize().region);
});
