/** Playwright cannot reach a native dialog, so these stand in for the user who reads one and presses a button. */
import type { ElectronApplication } from '@playwright/test';

/** Presses this button in every message box from now on. Returns the way to read what they have said. */
export async function answerMessageBoxes(app: ElectronApplication, button: string) {
  const said = await app.evaluateHandle(({ dialog }, button) => {
    const said: string[] = [];
    dialog.showMessageBox = async (...parameters: unknown[]) => {
      const { message, detail, buttons = [] } = parameters.at(-1) as Electron.MessageBoxOptions;
      said.push(`${message}\n${detail}`);
      return { response: buttons.indexOf(button), checkboxChecked: false };
    };
    return said;
  }, button);
  return () => said.evaluate((texts) => texts.join('\n'));
}
