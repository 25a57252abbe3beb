/** The keys in force, which follow the settings. */
import { create } from 'zustand';
import { chordLabel } from '../../shared/chords.ts';
import type { CommandId } from '../../shared/commands.ts';
import { Keymap } from '../../shared/keymap.ts';
import { platform } from './bridge.ts';
import { useSettings } from './settings.ts';

const useKeymap = create(() => ({ keymap: new Keymap(useSettings.getState().keys, platform) }));
useSettings.subscribe(({ keys }) => useKeymap.setState({ keymap: new Keymap(keys, platform) }));

export function commandFor(event: KeyboardEvent): CommandId | undefined {
  // With AltGr, or in an input method, the key is part of some text.
  if (event.isComposing || (platform !== 'darwin' && event.getModifierState('AltGraph'))) return undefined;
  return useKeymap.getState().keymap.commandFor(event);
}

/** Empty for a command that has no key. */
export function shortcutLabel(id: CommandId): string {
  const [chord] = useKeymap.getState().keymap.chordsOf(id);
  return chord ? chordLabel(chord, platform) : '';
}

/** The same, for a component that stays on screen while the settings change. */
export function useShortcut(id: CommandId): string {
  return useKeymap(() => shortcutLabel(id));
}

export const SEND_LABEL = platform === 'darwin' ? '⌘↩' : 'Ctrl+Enter';
