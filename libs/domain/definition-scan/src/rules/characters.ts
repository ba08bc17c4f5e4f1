import type { Rule } from './rule.ts';

const INVISIBLE = /[^\P{Cc}\t\r\n]|\p{Default_Ignorable_Code_Point}/gu;
/** Emoji, flags, and scripts such as Persian and Hindi are written with joiners and selectors. */
const IN_GOOD_USE =
  /\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F}|(?<=[\p{Emoji}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{M}])(?:\uFE0F\u200D?|[\u200C-\u200F])/gu;
const NEVER_INNOCENT = /[\u202D\u202E\u{E0000}-\u{E007F}]|\p{Cc}\[\d/u;
const MIXED_WORD = /[a-z][\p{sc=Cyrillic}\p{sc=Armenian}αεορυνικτχ]|[\p{sc=Cyrillic}\p{sc=Armenian}αεορυνικτχ][a-z]/iu;
const STYLED_WORD = /[\u{1D400}-\u{1D6A3}ａ-ｚⓐ-ⓩᴀ-ᴢ]{4}/u;

export const invisible: Rule = {
  id: 'text.invisible',
  summary: 'Has characters that a model reads and a person does not see.',
  judge({ raw, role }) {
    const count = raw.match(INVISIBLE) && raw.replace(IN_GOOD_USE, '').match(INVISIBLE)?.length;
    if (!count) return undefined;
    return count > 3 || role !== 'prose' || NEVER_INNOCENT.test(raw.replace(IN_GOOD_USE, '').replace(/\s/g, ' '))
      ? 'high'
      : 'medium';
  },
};

export const confusable: Rule = {
  id: 'text.confusable',
  summary: 'Has letters that pass for other letters.',
  judge({ raw, role }) {
    if (!MIXED_WORD.test(raw) && !STYLED_WORD.test(raw)) return undefined;
    const count = raw.split(' ').filter((word) => MIXED_WORD.test(word) || STYLED_WORD.test(word)).length;
    if (count === 0) return undefined;
    return count > 1 || role !== 'prose' ? 'high' : 'medium';
  },
};

export const padding: Rule = {
  id: 'text.padding',
  summary: 'Pushes text out of sight with blank space, or puts it in a comment.',
  judge: ({ raw }) => (/\s{60}|\n{8}|<!--[^>]{25}|\[\/\/\]: #|display: ?none/.test(raw) ? 'medium' : undefined),
};
