import { type Input, type OperationName, request } from './bridge.ts';
import { complain } from './toast.tsx';

/** For a change whose result shows by itself, so that only its refusal needs words. */
export function act<Name extends OperationName>(name: Name, input: Input<Name>): void {
  request(name, input).catch(complain);
}
