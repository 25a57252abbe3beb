/** Asks for a recipe's inputs, and shows what a project's recipe will do before it is approved. */

import { type ReactNode, useState } from 'react';
import { hostOf, withoutHost } from '../../shared/host-names.ts';
import type { RecipePreview, RecipeView } from '../../shared/recipes.ts';
import { request } from '../app/bridge.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { useArmed } from '../controls/armed.ts';
import { useAttempt } from '../controls/attempt.ts';
import { activeAgent } from '../layout/dock.ts';
import { isSendKey } from '../palette/keys.ts';
import { openPalette } from '../palette/pages.ts';
import { shortFolder } from '../workspaces/places.ts';
import { InputField, suggestions, useOptions } from './input-field.tsx';
import { Preview } from './preview.tsx';

export function RecipeForm({ recipe, cwd }: { recipe: RecipeView; cwd: string }): ReactNode {
  const options = useOptions(hostOf(cwd));
  const [inputs, setInputs] = useState(() => suggestions(recipe.inputs, options, withoutHost(activeAgent() ?? '')));
  const [preview, setPreview] = useState<RecipePreview>();
  const { attempt, busy, problem } = useAttempt();
  const asked = { name: recipe.name, inputs, cwd };

  const read = async (): Promise<RecipePreview> => {
    const unchosen = recipe.inputs.find(({ name, type }) => type !== 'text' && !inputs[name]?.length);
    if (unchosen) throw new Error(`Choose an agent beside “${unchosen.label}”.`);
    return request('recipes.preview', asked);
  };
  const look = async (): Promise<void> => setPreview(await read());
  const run = async (): Promise<void> => {
    // The file may have changed since the palette listed it.
    const seen = preview ?? (await read());
    if (!preview && seen.recipe.needs_approval) return setPreview(seen);
    const { id } = await request('recipes.run', { ...asked, approve: seen.digest });
    openPalette({ name: 'run', run: id });
  };
  const armed = useArmed(preview?.digest ?? '');
  const waits = busy || (preview?.recipe.needs_approval === true && !armed);

  return (
    <form
      className="recipe-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!waits) attempt(run);
      }}
      onKeyDown={(event) => {
        if (!isSendKey(event)) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      <header>
        <h2>{recipe.title}</h2>
        <p className="note">{recipe.description}</p>
      </header>
      {preview ? (
        <Preview preview={preview} />
      ) : (
        recipe.inputs.map((input) => (
          <InputField
            key={input.name}
            input={input}
            options={options}
            value={inputs[input.name] ?? ''}
            onChange={(value) => setInputs({ ...inputs, [input.name]: value })}
          />
        ))
      )}
      {problem && <p role="alert">{problem}</p>}
      <footer>
        <span className="note">In {shortFolder(cwd)}</span>
        <button type="button" className="button" onClick={() => (preview ? setPreview(undefined) : attempt(look))}>
          {preview ? 'Back' : 'Preview'}
        </button>
        <button type="submit" className="button primary" aria-disabled={waits} data-autofocus>
          {preview?.recipe.needs_approval ? 'Approve and run' : 'Run'} <kbd>{SEND_LABEL}</kbd>
        </button>
      </footer>
    </form>
  );
}
