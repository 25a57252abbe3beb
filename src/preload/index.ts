import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../shared/connection.ts';

// The main process starts the core when it hears this, and serves no file meanwhile. Once the page is parsed, it has
// asked for all of its own.
const parsed = new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
const served = parsed.then(() => ipcRenderer.invoke('connect'));

const bridge: Bridge = {
  platform: process.platform,
  pathOf: (file) => webUtils.getPathForFile(file),
  send: (message) => void served.then(() => ipcRenderer.send('message', message)),
  onMessage: (listener) => void ipcRenderer.on('message', (_event, message) => listener(message)),
};

contextBridge.exposeInMainWorld('interlock', bridge);
