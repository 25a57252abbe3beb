import type { ReactNode } from 'react';
import type { FileMistake } from '../../shared/declared.ts';
import { closePalette } from '../palette/pages.ts';
import { shortFolder } from '../workspaces/places.ts';

export function RecipeErrors({ errors }: { errors: FileMistake[] }): ReactNode {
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
