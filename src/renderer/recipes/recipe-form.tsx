/** Asks for a recipe's inputs, and shows what a project's recipe will do before it is approved. */
import { type ReactNode, useState } from 'react';
import type { RecipeError, RecipePreview, RecipeView } from '../../shared/recipes.ts';
import { messageOf, request } from '../app/bridge.ts';
import { SEND_LABEL } from '../app/shortcuts.ts';
import { activeAgent } from '../layout/dock.ts';
import { isSendKey } from '../palette/keys.ts';
import { closePalette, openPalette } from '../palette/pages.ts';
import { useArmed } from '../pane/armed.ts';
import { shortFolder } from '../workspaces/places.ts';
import { InputField, suggestions, useOptions } from './input-field.tsx';
import { Preview } from './preview.tsx';

export function RecipeForm({ recipe, cwd }: { recipe: RecipeView; cwd: string }): ReactNode {
  const options = useOptions();
  const [inputs, setInputs] = useState(() => suggestions(recipe.inputs, options, activeAgent()));
  const [preview, setPreview] = useState<RecipePreview>();
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  const asked = { name: recipe.name, inputs, cwd };

  const attempt = (action: () => Promise<void>): void => {
    if (busy) return;
    const unchosen = recipe.inputs.find(({ name, type }) => type !== 'text' && !inputs[name]?.length);
    setProblem(unchosen && `Choose an agent beside “${unchosen.label}”.`);
    if (unchosen) return;
    setBusy(true);
    action()
      .catch((error) => setProblem(messageOf(error)))
      .finally(() => setBusy(false));
  };
  const look = async (): Promise<void> => setPreview(await request('recipes.preview', asked));
  const run = async (): Promise<void> => {
    // The file may have changed since the palette listed it.
    const seen = preview ?? (await request('recipes.preview', asked));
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

export function RecipeErrors({ errors }: { errors: RecipeError[] }): ReactNode {
  return (
    <form className="recipe-form" onSubmit={closePalette} method="dialog">
      <h2>This recipe cannot be run</h2>
      {errors.map(({ file, line, message }, index) => (
        <p key={index} className="recipe-error">
          <span className="note">
            {shortFolder(file)}, line {line}
          </span>
          {message}
        </p>
      ))}
      <footer>
        <button type="submit" className="button" data-autofocus>
          Close
        </button>
      </footer>
    </form>
  );
}
