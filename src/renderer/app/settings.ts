/** The page's copy of the settings in force, and of the mistakes in their file. */
import { create } from 'zustand';
import { DEFAULT_SETTINGS, type Settings, type SettingsView } from '../../shared/settings.ts';
import { listen, request } from './bridge.ts';

export const useSettings = create<Settings>(() => DEFAULT_SETTINGS);
export const useSettingsFile = create<Omit<SettingsView, 'settings'>>(() => ({ file: '', problems: [] }));

/** Keeps the copy current for as long as the page lives. */
export async function followSettings(): Promise<void> {
  listen('settings.changed', remember);
  remember(await request('settings.get', {}));
}

function remember({ settings, ...file }: SettingsView): void {
  useSettings.setState(settings, true);
  useSettingsFile.setState(file);
}
