/** Which keys run which command: the defaults for a platform, with the user's own on top. */
import { type Chord, chordOf, type Press, parseChord, spell } from './chords.ts';
import { COMMAND_IDS, COMMAND_SPECS, type CommandId } from './commands.ts';

/** As in the settings file: one key, several, or null for none. */
export type Bindings = Partial<Record<CommandId, string | string[] | null>>;

export interface BindingProblem {
  readonly command: CommandId;
  readonly message: string;
}

export class Keymap {
  readonly #platform: string;
  readonly #chords = new Map<CommandId, Chord[]>();
  readonly #commands = new Map<string, CommandId>();
  /** The bindings that were left out, and why. */
  readonly problems: BindingProblem[] = [];

  constructor(bindings: Bindings, platform: string) {
    this.#platform = platform;
    // Defaults go first, so that a conflict is laid at a line which the user wrote.
    const defaults = (id: CommandId): readonly string[] =>
      id in bindings ? [] : COMMAND_SPECS[id][platform === 'darwin' ? 'mac' : 'linux'];
    const yielding = COMMAND_IDS.filter((id) => COMMAND_SPECS[id].yieldsToUser);
    for (const id of COMMAND_IDS) if (!yielding.includes(id)) this.#bind(id, defaults(id));
    for (const [id, keys] of Object.entries(bindings)) this.#bind(id as CommandId, [keys ?? []].flat());
    for (const id of yielding)
      this.#bind(
        id,
        defaults(id).filter((text) => this.#isFree(text)),
      );
  }

  chordsOf(command: CommandId): Chord[] {
    return this.#chords.get(command) ?? [];
  }

  commandFor(press: Press): CommandId | undefined {
    const chord = chordOf(press);
    return chord && this.#commands.get(spell(chord, this.#platform));
  }

  #isFree(text: string): boolean {
    const chord = parseChord(text);
    return !chord || !this.#commands.has(spell(chord, this.#platform));
  }

  #bind(command: CommandId, keys: readonly string[]): void {
    for (const text of keys) {
      const chord = parseChord(text);
      const objection = chord ? this.#objection(chord, command) : 'is not a key. Write one like "Ctrl+Shift+P".';
      if (objection) this.problems.push({ command, message: `"${text}" ${objection}` });
      else if (chord) {
        this.#commands.set(spell(chord, this.#platform), command);
        this.#chords.set(command, [...this.chordsOf(command), chord]);
      }
    }
  }

  #objection(chord: Chord, command: CommandId): string | undefined {
    if (belongsToProgram(chord)) {
      const instead = this.#platform === 'darwin' ? 'Cmd' : 'Ctrl+Shift';
      return `belongs to the program in the terminal. Use ${instead} with that key.`;
    }
    const holder = this.#commands.get(spell(chord, this.#platform)) ?? command;
    if (holder === command) return undefined;
    return `already runs "${holder}" (${COMMAND_SPECS[holder].title}). Give that another key, or null.`;
  }
}

/** Typing, editing keys, control characters, and the Alt+letter of shells and editors. */
function belongsToProgram({ ctrl, alt, shift, meta, key }: Chord): boolean {
  if (meta || (ctrl && shift) || /^F\d/.test(key)) return false;
  if (!ctrl && !alt) return !(shift && /^(Insert|Page)/.test(key));
  return /^[A-Z]$/.test(key) || (ctrl && !alt && ['[', ']', '\\', 'Space'].includes(key));
}
