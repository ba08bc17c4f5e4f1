import ipaddr from 'ipaddr.js';
import { atWordStart, type Detector } from './detector.ts';

export const EMAIL: Detector = {
  pattern: atWordStart(/[A-Za-z\d][\w.%+-]{0,63}@[A-Za-z\d][A-Za-z\d.-]{0,251}\.[A-Za-z]{2,24}/),
};

/** A number must have a country code or the North American grouping, since bare digits are far more often an id. */
export const PHONE: Detector = {
  pattern: atWordStart(/(?:\+[1-9](?:[ .()-]{0,2}\d){7,14}|(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4})(?!\w)/),
};

export const CARD: Detector = {
  pattern: atWordStart(
    /(?<!\d[.-])(?:[2-6]\d{12,18}|[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5})(?!\w|[.-]\d)/,
  ),
  accepts: passesLuhn,
};

export const IBAN: Detector = {
  pattern: atWordStart(
    /[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2}(?: (?![A-Z]{4})[A-Z\d]{4}){0,5}(?: (?![A-Z]{2})[A-Z\d]{1,3})?)(?!\w)/,
  ),
  accepts: passesMod97,
};

export const SSN: Detector = {
  pattern: atWordStart(/(?<!\d-)(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?!\w|-\d)/),
};

export const IPV4: Detector = {
  pattern: atWordStart(/(?<!\d\.)\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)/),
  accepts: (found) => found.split('.').every((part) => Number(part) < 256),
};

export const IPV6: Detector = {
  pattern: atWordStart(/[\da-fA-F]{4}(?::[\da-fA-F]{0,4}){2,7}(?!\w)/),
  // `face::add` is more likely to be code.
  accepts: (found) => /\d/.test(found) && ipaddr.IPv6.isValid(found.replace(/(?<!:):$/, '')),
};

function passesLuhn(found: string): boolean {
  const digits = found.replace(/\D/g, '');
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const weighted = Number(digits[digits.length - 1 - at]) * (at % 2 === 1 ? 2 : 1);
    sum += weighted > 9 ? weighted - 9 : weighted;
  }
  return sum % 10 === 0;
}

function passesMod97(found: string): boolean {
  const iban = found.replaceAll(' ', '');
  const digits = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) => String(parseInt(letter, 36)));
  return iban.length >= 15 && BigInt(digits) % 97n === 1n;
}
