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
import { CommentsContext } from './commenting.ts';

interface CommentListProps {
  of: string;
  review: ReviewView;
  onShow(file: number): void;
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
  if (comments.length === 0) {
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
        {comments.map(({ id, path, line, text }) => (
          <li key={id}>
            <button
              type="button"
              onClick={() =>
                onShow(
                  Math.max(
                    0,
                    files.findIndex((file) => file.path === path),
                  ),
                )
              }
            >
              <span className="note">
                <Literal text={`${path.split('/').at(-1)}:${line}`} />
              </span>
              <span>{text}</span>
            </button>
            <DeleteButton onClick={() => commenting?.remove(id)} />
          </li>
        ))}
      </ul>
      {problem && <p role="alert">{problem}</p>}
      <button type="button" className="button primary" disabled={busy} onClick={() => attempt(send)}>
        <Send /> Send {comments.length > 1 ? `${comments.length} comments` : 'the comment'}
        {agent && ` to ${shortTitleOf(agent)}`}
      </button>
    </section>
  );
}
