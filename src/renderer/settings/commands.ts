import { Menu, Moon, Power, Settings, Sun, SunMoon } from 'lucide-react';
import type { Theme } from '../../shared/settings.ts';
import type { Action, Actions } from '../app/actions.ts';
import { platform, request, tell } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';

/** Under the toolbar, at the window's left edge. */
const MENU_AT = { x: 8, y: 36 };

export function openSettings(): void {
  request('settings.open', {}).catch(complain);
}

function choose(theme: Theme): Action['action'] {
  return () => () => void request('settings.theme', { theme }).catch(complain);
}

export const SETTINGS_ACTIONS = {
  settings: { icon: Settings, action: () => openSettings },
  theme_light: { icon: Sun, action: choose('light') },
  theme_dark: { icon: Moon, action: choose('dark') },
  theme_system: { icon: SunMoon, action: choose('system') },
  menu: { icon: Menu, action: () => (platform === 'darwin' ? undefined : () => tell('menu.show', MENU_AT)) },
  quit: { icon: Power, action: () => () => tell('app.quit', {}) },
} satisfies Actions;
