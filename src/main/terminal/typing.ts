/** Focus reports, and SGR mouse reports of the wheel (64 and up) or of motion with no button down. */
const PASSIVE_REPORTS = /\x1b\[(?:[IO]|<(?:35|39|43|47|51|55|59|63|6[4-9]|[7-9]\d);\d+;\d+[Mm])/g;

/** Whether input from the window could change a composer or answer a dialog. Looking at a pane does neither. */
export function isTyping(data: string | Uint8Array): boolean {
  return Buffer.from(data).toString('latin1').replace(PASSIVE_REPORTS, '') !== '';
}
