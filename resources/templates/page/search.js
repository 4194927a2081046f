// A search that ignores case, accents, ligatures, and the shape of an apostrophe or a space.
const SPELT = { œ: "oe", æ: "ae", ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const SPELT_LETTER = new RegExp(`[${Object.keys(SPELT).join("")}]`, "g");

function folded(text) {
  return text
    .replace(/[’‘ʼ´`]/g, "'")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(SPELT_LETTER, (letter) => SPELT[letter]);
}

const foldedTexts = new Map();

function foldedLine(text, row) {
  if (!foldedTexts.has(text)) foldedTexts.set(text, []);
  const lines = foldedTexts.get(text);
  lines[row] ??= folded(text[row]);
  return lines[row];
}

// Folding changes lengths, so each folded unit is traced back to the character that it came from.
function hits(pattern, line) {
  const characters = [...new Intl.Segmenter().segment(line)];
  const pieces = characters.map(({ segment }) => folded(segment));
  const origins = pieces.flatMap((piece, at) => Array(piece.length).fill(characters[at]));
  return [...pieces.join("").matchAll(pattern)].map((found) => {
    const [first, last] = [origins[found.index], origins[found.index + found[0].length - 1]];
    return [first.index, last.index + last.segment.length];
  });
}

// There is none if the words are blank.
export function finder(words) {
  const escaped = folded(words)
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  if (!escaped) return undefined;
  const pattern = new RegExp(escaped.replace(/\s+/g, "\\s+"), "g");
  return {
    isIn: (text, row) => foldedLine(text, row).search(pattern) >= 0,
    placesIn: (line) => (folded(line).search(pattern) < 0 ? [] : hits(pattern, line)),
  };
}
