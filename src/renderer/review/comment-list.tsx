/** Every comment that waits, whether or not its line is still shown, and the way to send them. */
import { Send } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { ReviewView } from '../../shared/review.ts';
import { shortTitleOf } from '../../shared/titles.ts';
import { useAgent } from '../app/agents.ts';
import { request } from '../app/bridge.ts';
import { announce } from '../app/toast.tsx';
import { useAttempt } from '../controls/attempt.ts';
import { Literal } from '../controls/literal.tsx';
import { DeleteButton } from './comment.tsx';
import { CommentsContext, type Draft, useDraftText } from './commenting.ts';

interface CommentListProps {
  of: string;
  review: ReviewView;
  onShow(file: number, comment?: string): void;
  onSent(): void;
}

export function CommentList({
  of,
  review: { comments, files, agent_id },
  onShow,
  onSent,
}: CommentListProps): ReactNode {
  const commenting = use(CommentsContext);
  const agent = useAgent(agent_id ?? undefined);
  const { attempt, busy, problem } = useAttempt();
  const text = useDraftText(commenting?.folder ?? '');
  // Sending takes along the comment that is being written, whose box may be out of sight.
  const draft = commenting?.draft && text.trim() ? { ...commenting.draft, text } : undefined;
  const listed: Draft[] = comments.map((comment) => (comment.id === draft?.id ? draft : comment));
  if (draft && !listed.includes(draft)) listed.push(draft);
  if (listed.length === 0) {
    const { waiting_for, paused, needs_user } = agent?.queue ?? {};
    const hint = files.length > 0 && 'Click a line’s number to comment on it.';
    return <p className="note hint">{needs_user ?? paused ?? waiting_for ?? hint}</p>;
  }

  const send = async (): Promise<void> => {
    await commenting?.save();
    const sent = await request('comments.send', { id: of });
    onSent();
    announce(`Queued for ${sent.agent}.`);
  };
  return (
    <section className="comment-list" aria-label="Comments">
      <ul>
        {listed.map(({ id, path, line, text }) => {
          const file = files.findIndex((each) => each.path === path);
          return (
            <li key={id ?? 'draft'}>
              <button type="button" title={text} onClick={() => file >= 0 && onShow(file, id)}>
                <span className="note">
                  <Literal text={`${path.split('/').at(-1)}:${line}`} />
                </span>
                <span>{text}</span>
              </button>
              <DeleteButton onClick={() => (id ? commenting?.remove(id) : commenting?.cancel())} />
            </li>
          );
        })}
      </ul>
      {problem && <p role="alert">{problem}</p>}
      <button type="button" className="button primary" disabled={busy} onClick={() => attempt(send)}>
        <Send /> Send {listed.length > 1 ? `${listed.length} comments` : 'the comment'}
        {agent && ` to ${shortTitleOf(agent)}`}
      </button>
    </section>
  );
}
