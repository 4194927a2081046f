// The words of one text that another lacks, by their longest common subsequence.
const MOST_WORDS = 600;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+|\S/gu;

export function differences(text, other) {
  const [own, theirs] = [text, other].map((line) => [...line.matchAll(WORD)].slice(0, MOST_WORDS));
  const shared = Array.from({ length: own.length + 1 }, () => new Uint16Array(theirs.length + 1));
  for (let i = own.length - 1; i >= 0; i--) {
    for (let j = theirs.length - 1; j >= 0; j--) {
      const without = Math.max(shared[i + 1][j], shared[i][j + 1]);
      shared[i][j] = own[i][0] === theirs[j][0] ? shared[i + 1][j + 1] + 1 : without;
    }
  }
  const ranges = [];
  for (let i = 0, j = 0; i < own.length; ) {
    if (own[i][0] === theirs[j]?.[0]) {
      [i, j] = [i + 1, j + 1];
    } else if (j < theirs.length && shared[i][j + 1] > shared[i + 1][j]) {
      j++;
    } else {
      ranges.push([own[i].index, own[i].index + own[i][0].length, "differs"]);
      i++;
    }
  }
  return ranges;
}
