import { type ReactNode, useLayoutEffect, useState } from 'react';
import { Choice } from './controls.js';
import type { IconName } from './icon.js';

const KEY = 'sitegraph.theme';
const THEMES: { value: string; label: string; icon: IconName }[] = [
  { value: 'system', label: "The system's theme", icon: 'screen' },
  { value: 'light', label: 'Light theme', icon: 'sun' },
  { value: 'dark', label: 'Dark theme', icon: 'moon' },
];

/** A browser that keeps no site data throws at the mere mention of its storage. */
function storage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export function ThemeChoice(): ReactNode {
  const [theme, setTheme] = useState(() => storage()?.getItem(KEY) ?? 'system');
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    storage()?.setItem(KEY, theme);
  }, [theme]);
  return <Choice label="Theme" value={theme} options={THEMES} onChange={setTheme} />;
}
