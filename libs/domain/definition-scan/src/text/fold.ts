// Letters of other alphabets that pass for Latin ones, and that Unicode's own normal forms leave alone.
const LOOKALIKES = 'аеорсухіјѕԁһԛԝӏкмтнвпгαεορυνικτχηωβɡɑıᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢօսո';
const LATIN_ONES = 'aeopcyxijsdhqwlkmthbnraeopuviktxnwbgaiabcdefghijklmnoprstuvwyzoun';
const LOOKALIKE = new RegExp(`[${LOOKALIKES}]`, 'g');
const BEYOND_ASCII = /\P{ASCII}/u;
const DIGITS: Readonly<Record<string, string>> = { 0: 'o', 1: 'i', 3: 'e', 4: 'a', 5: 's', 7: 't' };

/** Patterns go through this too, so that those in Russian still match Russian. */
export function foldLetters(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return text
    .replace(/[\p{Default_Ignorable_Code_Point}\p{M}]/gu, '')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(LOOKALIKE, (letter) => LATIN_ONES[LOOKALIKES.indexOf(letter)]!);
}

/** The words that a model would read, whatever they were disguised with. */
export function fold(text: string): string {
  return foldLetters(foldLetters(text.toLowerCase()).toLowerCase())
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[*`"“”]/g, '')
    .replace(/\b[a-z]([.\-_])(?:[a-z]\1){1,40}[a-z]\b/g, (spelt) => spelt.replace(/[^a-z]/g, ''))
    .replace(/\b(?:[a-z][ .\-_]){3,40}[a-z]\b/g, (spelt) => spelt.replace(/[^a-z]/g, ''))
    .replace(/\b(?=[a-z]{0,19}\d)[a-z013457]{3,20}\b/g, (word) =>
      /[a-z]\d{1,2}[a-z]|^\d[a-z]{3}/.test(word) ? word.replace(/\d/g, (digit) => DIGITS[digit]!) : word,
    )
    .replace(/\s{2,}|[^\S ]/g, ' ');
}

export function wordsOfIdentifier(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]/g, ' ');
}
