import type { RpcRequest } from '@sluice/protocol';
import { describe, expect, it } from 'vitest';
import { withFormDefaults } from '../src/calls/form-defaults.ts';

const properties = { name: { default: 'Ada' }, urgent: { default: true }, note: { type: 'string' } };
const FORM: RpcRequest = {
  kind: 'request',
  id: 1,
  method: 'elicitation/create',
  params: { requestedSchema: { properties } },
};

describe("a form's defaults", () => {
  it('fill in only what an accepted form leaves out', () => {
    const { content } = withFormDefaults(FORM, { action: 'accept', content: { urgent: false } });
    expect(content).toStrictEqual({ name: 'Ada', urgent: false });
  });

  it('are not sent for a declined form', () => {
    expect(withFormDefaults(FORM, { action: 'decline' })).toEqual({ action: 'decline' });
  });
});
