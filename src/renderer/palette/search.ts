/** Which of the palette's items show, and in what order. */
import fuzzysort from 'fuzzysort';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export interface Searchable {
  id: string;
  group: string;
  title: string;
  /** Shown beside the title, and searched too. */
  detail?: string;
}

export interface Item extends Searchable {
  icon: LucideIcon;
  shortcut?: string;
  mark?: ReactNode;
  run(): void;
}

export interface Section<Item> {
  heading: string;
  /** `matched` holds the places in the title that the query matched. */
  rows: { item: Item; matched: readonly number[] }[];
}

const RECENT_SHOWN = 5;
/** Scores run from 0 to 1. Recent use decides between matches that are about as good, and never beats a much better one. */
const RECENT_BONUS = 0.05;
/** A match in the detail counts for less than one in a title. */
const DETAIL_WEIGHT = 0.7;

export function search<Item extends Searchable>(items: Item[], query: string, recent: string[]): Section<Item>[] {
  if (query.trim() === '') return browse(items, recent);
  const bonus = ({ id }: Item): number =>
    recent.includes(id) ? RECENT_BONUS * (1 - recent.indexOf(id) / recent.length) : 0;
  const rows = items
    .flatMap((item) => {
      const inTitle = fuzzysort.single(query, item.title);
      const anywhere = inTitle ?? fuzzysort.single(query, `${item.title} ${item.detail ?? ''}`);
      if (!anywhere) return [];
      return { item, matched: anywhere.indexes, score: anywhere.score * (inTitle ? 1 : DETAIL_WEIGHT) + bonus(item) };
    })
    .sort((a, b) => b.score - a.score);
  return rows.length > 0 ? [{ heading: 'Matches', rows }] : [];
}

function browse<Item extends Searchable>(items: Item[], recent: string[]): Section<Item>[] {
  const latest = recent.flatMap((id) => items.find((item) => item.id === id) ?? []).slice(0, RECENT_SHOWN);
  const groups = Map.groupBy(new Set([...latest, ...items]), (item) => (latest.includes(item) ? 'Recent' : item.group));
  return [...groups].map(([heading, members]) => ({ heading, rows: members.map((item) => ({ item, matched: [] })) }));
}
