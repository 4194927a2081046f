// A search that ignores case, accents, and the shape of an apostrophe or a space.
const APOSTROPHES = "'’‘ʼ´`";
const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");

const accented = new Map();
for (let code = 0xc0; code < 0x2000; code++) {
  const letter = String.fromCodePoint(code);
  const base = plain(letter).toLowerCase();
  if (base && base !== letter.toLowerCase())
    accented.set(base, (accented.get(base) ?? "") + letter);
}

function anyFormOf(character) {
  if (APOSTROPHES.includes(character)) return `[${APOSTROPHES}]`;
  if (character === " ") return "\\s+";
  const code = character.codePointAt(0).toString(16);
  return `[\\u{${code}}${accented.get(character) ?? ""}][\\u0300-\\u036f]*`;
}

export function pattern(words) {
  return new RegExp(
    [...plain(words.trim().replace(/\s+/g, " ")).toLowerCase()].map(anyFormOf).join(""),
    "iu",
  );
}
