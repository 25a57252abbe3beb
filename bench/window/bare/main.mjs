/** The least that a terminal in Electron can be: node-pty here, xterm.js in the page, and nothing else. */
import { join } from 'node:path';
import { app, BrowserWindow, Menu } from 'electron';
import { spawn } from 'node-pty';

Menu.setApplicationMenu(null);
app.whenReady().then(() => {
  const webPreferences = { spellcheck: false, preload: join(import.meta.dirname, 'preload.cjs') };
  const window = new BrowserWindow({ width: 1280, height: 800, webPreferences });
  void window.loadFile(join(import.meta.dirname, 'index.html'));
  const shell = spawn('/bin/bash', [], {});
  // The first output may be only a mode or a title.
  const prompt = new Promise((resolve) => shell.onData((data) => /[$#] $/.test(data) && resolve(data)));
  window.webContents.ipc.handle('prompt', () => prompt);
});
