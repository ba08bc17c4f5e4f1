import type { ASTNode } from '@marcbachmann/cel-js';

export const LOOPS = new Set(['all', 'exists', 'exists_one', 'filter']);

/** Each of these functions takes linear time, and none multiplies the size of a value, as `map`, `join` and `cel.bind` can. */
const FUNCTIONS = new Set([
  ...LOOPS,
  'has',
  'size',
  'type',
  'dyn',
  'int',
  'double',
  'string',
  'bool',
  'timestamp',
  'startsWith',
  'endsWith',
  'contains',
  'matches',
  'indexOf',
  'substring',
  'split',
  'trim',
  'lowerAscii',
  'upperAscii',
  'within',
  'host',
  'domain',
]);

export type MethodCall = Extract<ASTNode, { op: 'rcall' }>;

export interface Outline {
  readonly nodeCount: number;
  readonly methodCalls: readonly MethodCall[];
  /** The texts that the rule writes out in `==`, `!=` and `in`. */
  readonly compared: readonly string[];
  readonly forbidden: string | undefined;
  /** The arguments that the rule reads, or undefined if it takes `args` whole. */
  readonly fields: ReadonlySet<string> | undefined;
}

export function outline(root: ASTNode): Outline {
  const nodes = flatten(root);
  const isArgs = (node: ASTNode) => node.op === 'id' && node.args === 'args';
  const fields = nodes.flatMap((node) => (node.op === '.' && isArgs(node.args[0]) ? node.args[1] : []));
  return {
    nodeCount: nodes.length,
    methodCalls: nodes.filter((node) => node.op === 'rcall'),
    compared: nodes
      .flatMap((node) => (node.op === '==' || node.op === '!=' || node.op === 'in' ? node.args : []))
      .flatMap((side) => (side.op === 'list' ? side.args : [side]))
      .flatMap((node) => (node.op === 'value' && typeof node.args === 'string' ? node.args : [])),
    forbidden: nodes
      .flatMap((node) => (node.op === 'call' || node.op === 'rcall' ? node.args[0] : []))
      .find((name) => !FUNCTIONS.has(name)),
    fields: fields.length === nodes.filter(isArgs).length ? new Set(fields) : undefined,
  };
}

function flatten(node: ASTNode): ASTNode[] {
  if (node.op === 'value' || node.op === 'id') return [node];
  const children = ([node.args] as (ASTNode | string)[][][]).flat(2).filter((part) => typeof part !== 'string');
  return [node, ...children.flatMap(flatten)];
}
