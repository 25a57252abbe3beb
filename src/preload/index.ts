import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../shared/ipc.ts';

// Every terminal in view listens for output, and there can be more of them than Node's default of ten.
ipcRenderer.setMaxListeners(0);

// The main process starts the core when it hears this, and serves no file meanwhile. Once the page is parsed, it has
// asked for all of its own.
const parsed = new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
const served = parsed.then(() => ipcRenderer.invoke('connect'));

const bridge: Bridge = {
  platform: process.platform,
  pathOf: (file) => webUtils.getPathForFile(file),
  ready: () => ipcRenderer.send('ready'),
  request: (name, request) => served.then(() => ipcRenderer.invoke(name, request)),
  listen: (name, listener) => {
    const relay = (_event: IpcRendererEvent, payload: Parameters<typeof listener>[0]): void => listener(payload);
    ipcRenderer.on(name, relay);
    return () => void ipcRenderer.off(name, relay);
  },
};

contextBridge.exposeInMainWorld('interlock', bridge);
