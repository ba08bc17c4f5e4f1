import { move, transferableSymbol, valueSymbol } from 'piscina';

/** A task's result, with buffers that move to the other thread and are not copied. */
export function moved<Result>(result: Result, buffers: readonly ArrayBuffer[]): Result {
  return move({ [valueSymbol]: result as object, [transferableSymbol]: buffers }) as Result;
}
