/** Remembers the window's size and place from one opening to the next. */
import { type BrowserWindow, type Rectangle, screen } from 'electron';
import type { Place } from '../../shared/layout.ts';

export class Placement {
  readonly #save: (place: Place) => void;
  #last: Place | null;

  constructor(last: Place | null, save: (place: Place) => void) {
    this.#last = last;
    this.#save = save;
  }

  /** Puts a new window where the last one was. */
  follow(window: BrowserWindow): void {
    if (this.#last) window.setBounds(ontoDisplay(this.#last.bounds));
    if (this.#last?.maximized) window.maximize();
    window.on('close', () => {
      this.#last = { bounds: window.getNormalBounds(), maximized: window.isMaximized() };
      this.#save(this.#last);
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
