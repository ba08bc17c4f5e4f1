const STYLES = [
  // {{NAME}}, {{ env.NAME }}, ${{ secrets.NAME }}. A Go template, as in `--format {{.Names}}`, is not one.
  /\$?\{\{ ?(?!(?:YOUR|[Yy]our)[_-])(?:(?:env|secrets|vars)[.:])?(?<doubled>[A-Za-z_][\w.-]{0,200}) ?\}\}/,
  // A README's {{YOUR_KEY}}, [YOUR_KEY], {API_KEY} and <<token>>, whose brackets go too
  /(?:\$?\{\{ ?|(?<!\$)\{|\[|<<)(?<bracketed>(?:YOUR|[Yy]our)[ _-][\w -]{0,60}\w|[A-Z][A-Z\d]{0,30}_[A-Z\d_]{1,60}|(?<=<<)[A-Za-z][\w -]{1,60})(?: ?\}\}|\}|\]|>>)/,
  // ${NAME}, ${NAME:-default}, ${env:NAME}, ${input:id}, ${workspaceFolder}
  /\$\{(?:env:|input:)?(?<braced>[^{}]{1,200}?)(?::-(?<fallback>[^{}]{0,2000}))?\}/,
  // OpenCode's {env:NAME} and {file:path}
  /\{(?:env:|(?=file:))(?<tagged>[^{}]{1,200})\}/,
  // $NAME, $env:NAME and %NAME%, only where a value starts, since passwords and escaped URLs have these signs too.
  /(?<=^|=|^(?:Bearer|Basic|[Tt]oken) )(?:\$(?:env:)?(?<dollar>[A-Z_][A-Z\d_]{1,200})(?=$|[/\\&])|%(?<percent>[A-Z_][A-Z\d_]{2,200})%(?=$|[/\\&]))/,
  // What a README wants replaced: <token>, YOUR_API_KEY, your-key-here, API_KEY_HERE, REPLACE_ME
  /<(?<angled>[A-Za-z][\w -]{1,60})>|(?<![\w.-])(?<yours>(?:YOUR|[Yy]our)[_-][\w-]{1,60}|[A-Z_]{1,60}_HERE|REPLACE_(?:ME|WITH_\w{1,60}))(?![\w.-])/,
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
    const { doubled, bracketed, braced, fallback, tagged, dollar, percent, angled, yours } = rest.at(-1) as Record<
      string,
      string | undefined
    >;
    if (braced === '/' || braced === 'pathSeparator') return '/';
    // Two READMEs that both say YOUR_API_KEY mean different keys, and neither server may get the other's.
    const sample = `${place.server}.${(whole === text ? place.field : undefined) ?? bracketed ?? angled ?? yours}`;
    return (
      valueOf({ name: doubled ?? braced ?? tagged ?? dollar ?? percent ?? sample.replaceAll(' ', '_'), fallback }) ??
      whole
    );
  });
}

export function isPlaceholder(text: string): boolean {
  return text !== '' && text.replace(PLACEHOLDER, '') === '';
}
