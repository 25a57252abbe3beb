const { contextBridge, ipcRenderer } = require('electron');

const prompt = ipcRenderer.invoke('prompt');
contextBridge.exposeInMainWorld('shellPrompt', () => prompt);
