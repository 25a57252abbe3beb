import type { RecordedEvent } from '../../shared/events.ts';

/**
 * An attempt is recorded when its caller is answered, which is after the turn that it began. In the story, one that was
 * confirmed by then takes the place of its own Enter, so that the cause comes before its effects.
 */
export function storyOf(events: RecordedEvent[]): RecordedEvent[] {
  const story: RecordedEvent[] = [];
  for (const event of events) {
    const [enter, outcome] =
      event.kind === 'control_prompt_submitted' ? changesOf(event.submission_id, story).slice(-2) : [];
    if (enter?.state === 'unconfirmed' && outcome?.state === 'confirmed') {
      story[story.indexOf(enter)] = { ...event, time: enter.time };
    } else {
      story.push(event);
    }
  }
  return story;
}

function changesOf(
  submission: string,
  events: RecordedEvent[],
): Extract<RecordedEvent, { kind: 'submission_changed' }>[] {
  return events
    .filter((event) => event.kind === 'submission_changed')
    .filter((event) => event.submission_id === submission);
}
