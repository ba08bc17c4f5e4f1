const STYLES = [
  // ${NAME}, ${NAME:-default}, ${env:NAME}, ${input:id}, ${workspaceFolder}
  /\$\{(?:env:|input:)?(?<braced>[^{}]{1,200}?)(?::-(?<fallback>[^{}]{0,2000}))?\}/,
  // OpenCode's {env:NAME} and {file:path}
  /\{(?:env:|(?=file:))(?<tagged>[^{}]{1,200})\}/,
  // $NAME and %NAME%, only where a value starts, since passwords and escaped URLs have these signs too.
  /(?<=^|=|^(?:Bearer|Basic|[Tt]oken) )(?:\$(?<dollar>[A-Z_][A-Z\d_]{1,200})(?=$|[/\\&])|%(?<percent>[A-Z_][A-Z\d_]{2,200})%(?=$|[/\\&]))/,
  // What a README wants replaced: <token>, YOUR_API_KEY, your-key-here
  /<(?<angled>[A-Za-z][\w -]{1,60})>|(?<![\w.-])(?<yours>(?:YOUR|[Yy]our)[_-][\w-]{1,60})(?![\w.-])/,
];
const PLACEHOLDER = new RegExp(STYLES.map(({ source }) => source).join('|'), 'g');

export interface Found {
  readonly name: string;
  readonly fallback: string | undefined;
}

export interface Place {
  readonly server: string;
  /** The header or variable whose value the text is. */
  readonly field?: string | undefined;
}

/** Placeholders are filled in one pass, so that nothing in a value is taken for one. One without a value stays as it is. */
export function replacePlaceholders(text: string, place: Place, valueOf: (found: Found) => string | undefined): string {
  return text.replace(PLACEHOLDER, (whole, ...rest: unknown[]) => {
    const { braced, fallback, tagged, dollar, percent, angled, yours } = rest.at(-1) as Record<
      string,
      string | undefined
    >;
    if (braced === '/' || braced === 'pathSeparator') return '/';
    // Two READMEs that both say YOUR_API_KEY mean different keys, and neither server may get the other's.
    const sample = `${place.server}.${(whole === text ? place.field : undefined) ?? angled ?? yours}`;
    return valueOf({ name: braced ?? tagged ?? dollar ?? percent ?? sample.replaceAll(' ', '_'), fallback }) ?? whole;
  });
}

export function isPlaceholder(text: string): boolean {
  return text !== '' && text.replace(PLACEHOLDER, '') === '';
}
