/** Remembers the window's size and place from one opening to the next. */
import { type BrowserWindow, type Rectangle, screen } from 'electron';
import { z } from 'zod';
import { type Collection, unattended } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

const FIRST_SIZE = { width: 1280, height: 800 };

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

  /** The display that it was on may have shrunk or gone, so the window is moved onto the nearest one. */
  get bounds(): Partial<Rectangle> {
    const last = this.#places.get('main')?.bounds;
    if (!last) return FIRST_SIZE;
    const area = screen.getDisplayMatching(last).workArea;
    const [width, height] = [Math.min(last.width, area.width), Math.min(last.height, area.height)];
    const x = Math.min(Math.max(last.x, area.x), area.x + area.width - width);
    const y = Math.min(Math.max(last.y, area.y), area.y + area.height - height);
    return { x, y, width, height };
  }

  /** Call on a window that was made with `bounds`. */
  follow(window: BrowserWindow): void {
    if (this.#places.get('main')?.maximized) window.maximize();
    window.on('close', () => {
      unattended(() =>
        this.#places.put({ id: 'main', bounds: window.getNormalBounds(), maximized: window.isMaximized() }),
      );
    });
  }
}
