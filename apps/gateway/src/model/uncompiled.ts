import type { Definition } from '@sluice/catalog';

/** A call can't be judged until this definition's validator is compiled. It is judged again once that is done. */
export class Uncompiled extends Error {
  constructor(readonly definition: Definition) {
    super('A validator has yet to be compiled.');
  }
}
