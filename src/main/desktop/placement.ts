/** Remembers the window's size and place from one opening to the next. */
import { type BrowserWindow, type Rectangle, screen } from 'electron';
import { z } from 'zod';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const Place = z.object({
  id: z.literal('main'),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  maximized: z.boolean(),
});

export class Placement {
  readonly #places: Collection<z.infer<typeof Place>>;

  constructor(store: Store) {
    this.#places = store.collection('windows', Place);
  }

  /** Puts a new window where the last one was. */
  follow(window: BrowserWindow): void {
    const last = this.#places.get('main');
    if (last) window.setBounds(ontoDisplay(last.bounds));
    if (last?.maximized) window.maximize();
    window.on('close', () => {
      unattended(() =>
        this.#places.put({ id: 'main', bounds: window.getNormalBounds(), maximized: window.isMaximized() }),
      );
    });
  }
}

/** The display that it was on may have shrunk or gone, so the window is moved onto the nearest one. */
function ontoDisplay(last: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(last).workArea;
  const [width, height] = [Math.min(last.width, area.width), Math.min(last.height, area.height)];
  const x = Math.min(Math.max(last.x, area.x), area.x + area.width - width);
  const y = Math.min(Math.max(last.y, area.y), area.y + area.height - height);
  return { x, y, width, height };
}
