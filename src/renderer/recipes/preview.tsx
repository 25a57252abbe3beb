import type { ReactNode } from 'react';
import type { RecipePreview } from '../../shared/recipes.ts';
import { LiteralLines } from '../controls/literal.tsx';
import { shortFolder } from '../workspaces/places.ts';

/** Every prompt in full, with nothing in it that cannot be seen. */
export function Preview({ preview: { recipe, steps } }: { preview: RecipePreview }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
    <section className="recipe-preview" aria-label="What it will do" tabIndex={0} ref={takeFocus}>
      {recipe.needs_approval && (
        <p className="why">
          This recipe came with the project, and is new or has changed. Its prompts are sent in your name, so read them
          first. <code>{shortFolder(recipe.file)}</code>
        </p>
      )}
      {steps.map(({ id, after, agents, prompt }, index) => (
        <div key={id}>
          <h3>
            <span className="number">{index + 1}</span>
            {id}
            <span className="note">
              to {agents.join(', ')}
              {after.length > 0 && `, after ${after.join(', ')}`}
            </span>
          </h3>
          <pre>
            <LiteralLines text={prompt} />
          </pre>
        </div>
      ))}
    </section>
  );
}

function takeFocus(section: HTMLElement | null): void {
  section?.focus();
}
