import {
  AArrowDown,
  AArrowUp,
  ALargeSmall,
  ClipboardPaste,
  Copy,
  Eraser,
  FilePen,
  type LucideIcon,
  Search,
  TextSelect,
} from 'lucide-react';
import type { Action, Actions } from '../app/actions.ts';
import { resetTextZoom, zoomText } from './appearance.ts';
import { OPERATIONS } from './operations.ts';
import { existingView } from './views.ts';

export const TERMINAL_ACTIONS = {
  find: onActiveTerminal('find', Search),
  copy: onActiveTerminal('copy', Copy),
  paste: onActiveTerminal('paste', ClipboardPaste),
  select_all: onActiveTerminal('select_all', TextSelect),
  clear: onActiveTerminal('clear', Eraser),
  open_file: onActiveTerminal('open_file', FilePen),
  font_bigger: { icon: AArrowUp, action: () => () => zoomText(1) },
  font_smaller: { icon: AArrowDown, action: () => () => zoomText(-1) },
  font_reset: { icon: ALargeSmall, action: () => resetTextZoom },
} satisfies Actions;

function onActiveTerminal(operation: keyof typeof OPERATIONS, icon: LucideIcon): Action {
  return {
    icon,
    action: ({ active }) => {
      const view = active && existingView(active);
      return view && (() => OPERATIONS[operation](view));
    },
  };
}
