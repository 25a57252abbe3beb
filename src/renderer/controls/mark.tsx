import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export interface Look {
  word: string;
  Shape: LucideIcon;
  /** Its colour. With none, it is grey. */
  tone?: 'ready' | 'working' | 'attention' | 'news' | 'good' | 'bad';
}

/** A state, as a shape and a word, so that colour is never its only sign. */
export function Mark({ word, Shape, tone }: Look): ReactNode {
  return (
    <span className="status" data-tone={tone}>
      <Shape />
      <span>{word}</span>
    </span>
  );
}
