import { create } from 'zustand';

/** The agents with news that the user has not seen. */
export const useUnread = create<ReadonlySet<string>>(() => new Set());
