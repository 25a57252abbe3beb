import { Menu, Moon, Power, Settings, Sun, SunMoon } from 'lucide-react';
import type { Theme } from '../../shared/settings.ts';
import { act } from '../app/act.ts';
import type { Action, Actions } from '../app/actions.ts';
import { platform, tell } from '../app/bridge.ts';

/** Under the toolbar, at the window's left edge. */
const MENU_AT = { x: 8, y: 36 };

export function openSettings(): void {
  act('settings.open', {});
}

function choose(theme: Theme): Action['action'] {
  return () => () => act('settings.theme', { theme });
}

export const SETTINGS_ACTIONS = {
  settings: { icon: Settings, action: () => openSettings },
  theme_light: { icon: Sun, action: choose('light') },
  theme_dark: { icon: Moon, action: choose('dark') },
  theme_system: { icon: SunMoon, action: choose('system') },
  menu: { icon: Menu, action: () => (platform === 'darwin' ? undefined : () => tell('menu.show', MENU_AT)) },
  quit: { icon: Power, action: () => () => tell('app.quit', {}) },
} satisfies Actions;
