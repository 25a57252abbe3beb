/** Linux has no menu bar, which would take Alt from the terminals. This opens the same menus. */
import { Menu } from 'lucide-react';
import type { ReactNode } from 'react';
import { platform, tell } from '../app/bridge.ts';

export function MenuButton(): ReactNode {
  if (platform === 'darwin') return null;
  return (
    <button
      type="button"
      className="icon-button"
      aria-label="Menu"
      aria-haspopup="menu"
      // The keyboard stays in its terminal, which is what the menu's commands act on.
      onMouseDown={(event) => event.preventDefault()}
      onClick={({ currentTarget }) => {
        const { left, bottom } = currentTarget.getBoundingClientRect();
        tell('menu.show', { x: Math.round(left), y: Math.round(bottom) });
      }}
    >
      <Menu />
    </button>
  );
}
