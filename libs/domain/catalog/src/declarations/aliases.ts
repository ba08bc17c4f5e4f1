import { comment } from './syntax.ts';

const MAX_STEM = 40;

/** The named types of one answer, which its tools' schemas refer to. */
export class Aliases {
  readonly lines: string[] = [];
  private count = 0;

  /** The number keeps a name apart from the others, from keywords and from global types. */
  nameFor(ref: string): string {
    const last = ref.slice(ref.lastIndexOf('/') + 1);
    const stem = last.replaceAll(/\W/g, '').replace(/^\d+/, '').slice(0, MAX_STEM);
    return `${stem || 'Type'}_${++this.count}`;
  }

  declare(name: string, type: string, description: string): void {
    this.lines.push(`${comment(description)}type ${name} = ${type};`);
  }
}
