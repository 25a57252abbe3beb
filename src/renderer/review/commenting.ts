/** The comment that is being written. It outlasts its box, which goes when it scrolls out of view or the review closes. */
import { createContext } from 'react';
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { Comment, ReviewView } from '../../shared/review.ts';
import { request } from '../app/bridge.ts';
import { complain } from '../app/toast.tsx';

/** With an `id`, it is a waiting comment that is being edited. */
export type Draft = Omit<Comment, 'id'> & { id?: string };

export interface Commenting {
  comments: Comment[];
  /** The top of the checkout. */
  folder: string;
  /** Without its text, so that typing does not draw every line again. `useDraftText` has that. */
  draft: Omit<Draft, 'text'> | undefined;
  /** What was being written is saved first. */
  begin(draft: Draft): void;
  write(text: string): void;
  cancel(): void;
  save(): Promise<void>;
  remove(id: string): void;
}

/** By the top of the checkout. */
const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));

/** Null where the changes can only be read. */
export const CommentsContext = createContext<Commenting | null>(null);

export function useDraftText(folder: string): string {
  return useDrafts((drafts) => drafts[folder]?.text ?? '');
}

export function useCommenting(
  id: string,
  review: ReviewView | undefined,
  show: (comments: Comment[]) => void,
): Commenting {
  const folder = review?.folder ?? '';
  const draft = useDrafts(useShallow(({ [folder]: written }) => written && { ...written, text: undefined }));
  const set = (next: Draft | undefined): void => useDrafts.setState({ [folder]: next });
  const save = async (): Promise<void> => {
    const written = useDrafts.getState()[folder];
    // Taken at once, so that a second press saves nothing twice.
    set(undefined);
    if (!written?.text.trim()) return;
    // The comment that was being edited may have been sent from a shell since. The new words then make a new one.
    const comment = review?.comments.find((each) => each.id === written.id)?.id;
    try {
      show((await request('comments.put', { ...written, id, comment })).comments);
    } catch (error) {
      set(written);
      throw error;
    }
  };
  return {
    comments: review?.comments ?? [],
    folder,
    draft,
    begin: (next) => void save().then(() => set(next), complain),
    write: (text) => set(draft && { ...draft, text }),
    cancel: () => set(undefined),
    save,
    remove(comment): void {
      if (comment === draft?.id) set(undefined);
      request('comments.delete', { id, comment }).then((left) => show(left.comments), complain);
    },
  };
}
