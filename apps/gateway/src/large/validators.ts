import { Injectable } from '@nestjs/common';
import { argumentSchemaOf, type Definition, generateCode } from '@sluice/catalog';
import { inSlices, nextTurn } from '@sluice/overload';
import { stringifyJson } from '@sluice/protocol';
import { LargeAnswers } from './large-answers.ts';

/** A schema of up to this many objects and characters compiles in a few tens of milliseconds. */
const INLINE_OBJECTS = 100;
const INLINE_LENGTH = 64 * 1024;

/** Compiles a tool's validator before its first call: in the tenant's turn, or in a thread if the schema is large. */
@Injectable()
export class Validators {
  private readonly compiling = new WeakMap<Definition, Promise<void>>();

  constructor(private readonly large: LargeAnswers) {}

  compile(definition: Definition, tenantId: string): Promise<void> {
    const compiling =
      this.compiling.get(definition) ??
      this.begin(definition, tenantId).finally(() => this.compiling.delete(definition));
    this.compiling.set(definition, compiling);
    return compiling;
  }

  private async begin(definition: Definition, tenantId: string): Promise<void> {
    await nextTurn(tenantId);
    const schema = argumentSchemaOf(definition.body);
    const json = stringifyJson(schema);
    if (json.length <= INLINE_LENGTH && json.split('{').length <= INLINE_OBJECTS)
      return inSlices(tenantId, definition.loading(generateCode(schema, false)));
    const { checking, explaining } = await this.large.pool.run(tenantId, 'generateValidator', json);
    await nextTurn(tenantId);
    return inSlices(tenantId, definition.loading(checking, explaining));
  }
}
