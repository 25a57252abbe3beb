/** What Claude Code draws in the place of a long paste or a picture. */
export const MARKERS = /\[(?:Pasted\s+text|Image|\.{3}Truncated\s+text)\s+#\d+[\s\w+.]{0,40}\]/g;
