import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { defaultDataDir } from '../main/store/data-dir.ts';

export function dataDirOption(): Option {
  return new Option('--data-dir <dir>', 'the folder for gateway.json, the event log and all else that is kept')
    .default(defaultDataDir())
    .argParser((dir) => {
      if (dir === '') throw new InvalidArgumentError('It is empty.');
      return resolve(dir);
    });
}
