import { HERE } from '../../shared/host-names.ts';
import { at, type Input, type OperationName } from './bridge.ts';
import { complain } from './toast.tsx';

/** For a change whose result shows by itself, so that only its refusal needs words. */
export function act<Name extends OperationName>(name: Name, input: Input<Name>, host = HERE): void {
  at(host).call(name, input).catch(complain);
}
