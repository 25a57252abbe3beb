/** The page's copy of the settings in force, and of the mistakes in their file. */
import { create } from 'zustand';
import { DEFAULT_SETTINGS, type Settings, type SettingsView } from '../../shared/settings.ts';
import { follow } from './bridge.ts';

export const useSettings = create<Settings>(() => DEFAULT_SETTINGS);
export const useSettingsFile = create<Omit<SettingsView, 'settings'>>(() => ({ file: '', problems: [] }));

/** Keeps the copy current for as long as the page lives. */
export function followSettings(): Promise<void> {
  return follow('settings.follow', {}, remember);
}

function remember({ settings, ...file }: SettingsView): void {
  useSettings.setState(settings, true);
  useSettingsFile.setState(file);
}
