/** Tells words that were generated from words that were spelled. */

/** For a value that something names as a secret. `Ed25519PrivateKey` and `user-profile-v2` are mostly words. */
export function looksRandom(value: string): boolean {
  const letters = value.replace(/[^A-Za-z\d]/g, "");
  if (letters.length < 8) return false;
  const mixed = /\d/.test(letters)
    ? /[A-Za-z]/.test(letters)
    : letters.length >= 16 && /[a-z]/.test(letters) && /[A-Z]/.test(letters);
  if (!mixed) return false;
  const longestPart = value.split(/[^A-Za-z\d]/).reduce((most, part) => Math.max(most, part.length), 0);
  if (longestPart >= 16 && /\d\D+\d/.test(letters) && !/([A-Z][a-z]{3,}\d*){2}/.test(value)) return true;
  const outsideWords = value.replace(/[A-Z]?[a-z]{3,}|(?<![A-Za-z\d])[A-Z]{3,}(?![A-Za-z\d])|[^A-Za-z\d]/g, "");
  return outsideWords.length > letters.length * 0.4;
}

/** For each letter from a to z, those that commonly follow it: 300 pairs, which are 97% of the pairs in source code. */
const FOLLOWERS = `bcdfgiklmnprstuvwxy aceijlorsuy acehiklmorstuy abdeilorstu abcdefgilmnopqrstvwxy aefilorstuy
  aeghilnorsu aeiortu abcdefglmnoprstvxz es aeis adefilopstuy abdeilmopstu acdefgiklnopstuvy abcdfgiklmnoprstuvwx
  aehiloprstuy u acdefgiklmnoprstuvy acefhiklmnoprstuwy acdefhilmnoprstuwy abcdefgilmnprst aeio aehinors aceipt emnopst
  ei`.split(/\s+/);

const isCommonPair = (word: string, at: number): boolean =>
  FOLLOWERS[(word.charCodeAt(at) | 32) - 97]?.includes(word.charAt(at + 1).toLowerCase()) ?? false;

/** A word, an acronym or a number, as `parseHTTP2Frame` has four. */
const SYLLABLES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;

/**
 * How far a run of letters and digits is from spelling, as a share of its length: about 0.1 for an identifier, and 0.7
 * for a key. It counts rare pairs of letters, and pieces that are too short to be a word.
 */
export function oddness(run: string): number {
  let odd = 0;
  for (const piece of run.match(SYLLABLES) ?? []) {
    if (piece.length < 3) odd++;
    if (piece < ":") continue;
    for (let at = 0; at + 1 < piece.length; at++) if (!isCommonPair(piece, at)) odd++;
  }
  return odd / run.length;
}

function isRandomRun(padded: string): boolean {
  // One character over and over is filler, as in a placeholder.
  const run = padded.replace(/(.)\1{7,}/g, "$1");
  if (run.length < 12 || !/[A-Za-z]/.test(run)) return false;
  // Shorter hex is a checksum or the id of a request, since 64 bits are too few for a key.
  if (/^(0x)?[\da-f]+$/i.test(run)) return run.length >= 20 && /\d/.test(run);
  return oddness(run) >= (run.length < 16 ? 0.5 : run.length < 24 ? 0.38 : 0.3);
}

/**
 * For a word with little beside it to go by, so it asks for more than `looksRandom` does. Signs cut it into runs: one
 * long random run is enough, and so are short ones that are random together.
 */
export function isRandomKey(key: string): boolean {
  const isLicenceKey = /^[A-Z\d]{4,6}(-[A-Z\d]{4,6}){3,8}$/.test(key) && /\d[A-Z]|[A-Z]\d[A-Z\d]/.test(key);
  const runs = key.split(/[^A-Za-z\d]+/);
  if (isLicenceKey || runs.some(isRandomRun)) return true;
  const mixed = runs.filter((run) => /[a-z][A-Z]|[A-Z]{2}[a-z]|\d[A-Za-z]|[A-Za-z]\d/.test(run)).join("");
  return mixed.length >= 16 && mixed.length >= key.length / 2 && isRandomRun(mixed);
}
