import { Menu } from 'electron';

/** Electron's default menu takes Ctrl+W, Ctrl+R and more from the terminals. macOS needs one for copy, paste and quit. */
export function installMenu(): void {
  Menu.setApplicationMenu(
    process.platform === 'darwin'
      ? Menu.buildFromTemplate([{ role: 'appMenu' }, { role: 'editMenu' }, { role: 'windowMenu' }])
      : null,
  );
}
