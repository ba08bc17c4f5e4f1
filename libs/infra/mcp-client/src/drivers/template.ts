import { Problem } from '@sluice/contracts';
import type { CommandTarget } from '../model/target.ts';
import { checkFolderPaths, commandDriver, commandTarget, presentCommand } from './command.ts';
import type { DecryptedTemplate, Driver, Values } from './driver.ts';

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/;

/** A command that the operator offers, and a tenant fills in. Its target is a command's. */
export const templateDriver: Driver<{ template: string }, CommandTarget> = {
  ...commandDriver,
  kind: 'template',
  secretsField: 'values',

  authorize: undefined,
  addressOf: ({ template }) => ({ template: template! }),
  party: ({ template }) => ({ template }),
  mask: (address) => address,
  unmask: (address) => address,
  publicPart: (address) => address,
  async resolve({ template: name }, { given, findTemplate }) {
    const template = await findTemplate(name);
    if (!template) throw Problem.at('template', 'reference.unknown', `There is no template "${name}".`);
    return fillTemplate(template, given);
  },
  present({ template }, target) {
    const { isolated, warnings } = presentCommand(target);
    // A template's command is the operator's to see, and the values filled into it are secrets.
    const unpinned = `The template ${template} does not pin its package's version, so it may run new code at any start.`;
    return { isolated, warnings: warnings.length > 0 ? [unpinned] : [] };
  },
};

/** An input stands for one whole argument or variable, so no value can be spliced into a shell line or a path. */
export function checkTemplate({ command, args, env, inputs, folders = [] }: DecryptedTemplate): void {
  if (PLACEHOLDER.test(command)) throw Problem.at('command', 'request.invalid', "The program can't be an input.");
  const places = [
    ...args.map((text, index) => [`args.${index}`, text] as const),
    ...Object.entries(env).map(([name, text]) => [`env.${name}`, text] as const),
    ...folders.map(({ path }, index) => [`folders.${index}.path`, path] as const),
  ];
  for (const [field, text] of places) {
    const [placeholder, input] = PLACEHOLDER.exec(text) ?? [];
    if (input === undefined) continue;
    if (placeholder !== text) throw Problem.at(field, 'request.invalid', 'An input must be the whole value.');
    if (!Object.hasOwn(inputs, input)) throw Problem.at(field, 'request.invalid', `Declare "${input}" in inputs.`);
  }
  for (const [index, { path }] of folders.entries()) {
    const name = PLACEHOLDER.exec(path)?.[1];
    const { choices, default: fallback } = name === undefined ? { choices: [path], default: path } : inputs[name]!;
    checkFolderPaths(`folders.${index}.path`, choices?.concat(fallback ?? []));
  }
}

export function fillTemplate(template: DecryptedTemplate, values: Values): CommandTarget {
  const { name: templateName, command, args, env, inputs, folders } = template;
  const fault = (input: string, message: string) => Problem.at(`values.${input}`, 'request.invalid', message);
  const undeclared = Object.keys(values).find((name) => !Object.hasOwn(inputs, name));
  if (undeclared !== undefined) throw fault(undeclared, 'The template has no such input.');

  function fill(text: string, isArgument: boolean): string {
    const name = PLACEHOLDER.exec(text)?.[1];
    if (name === undefined) return text;
    const { choices, default: fallback } = inputs[name]!;
    if (!Object.hasOwn(values, name)) {
      if (fallback === undefined) throw fault(name, 'The template needs this input.');
      return fallback;
    }
    const value = values[name]!;
    if (choices && !choices.includes(value)) throw fault(name, `Choose one of: ${choices.join(', ')}.`);
    if (!choices && isArgument && value.startsWith('-'))
      throw fault(name, 'The program would take this for an option.');
    return value;
  }

  function isOperatorText(text: string): boolean {
    const name = PLACEHOLDER.exec(text)?.[1];
    return name === undefined || inputs[name]!.choices !== undefined || !Object.hasOwn(values, name);
  }

  const line = {
    command,
    args: args.map((text) => fill(text, true)),
    env: Object.fromEntries(Object.entries(env).map(([name, text]) => [name, fill(text, false)])),
  };
  const isolation = { ...template, folders: folders?.map((folder) => ({ ...folder, path: fill(folder.path, false) })) };
  const written = [...args, ...Object.values(env)].filter(isOperatorText).map((text) => fill(text, false));
  return { ...commandTarget(line, isolation, written), template: { name: templateName, values } };
}
