/** The least that an Electron app can be: one window of Interlock's size, with one word in it. */
import { join } from 'node:path';
import { app, BrowserWindow, Menu } from 'electron';

Menu.setApplicationMenu(null);
app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1280, height: 800, webPreferences: { spellcheck: false } });
  return window.loadFile(join(import.meta.dirname, 'index.html'));
});
