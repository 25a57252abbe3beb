/** The page's copy of the settings in force. */
import { create } from 'zustand';
import { DEFAULT_SETTINGS, type Settings } from '../../shared/settings.ts';

export const useSettings = create<Settings>(() => DEFAULT_SETTINGS);
