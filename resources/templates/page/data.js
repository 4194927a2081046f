// The tests that the page carries, compressed and in Base64.
export async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const tests = await new Response(stream).json();
  for (const system of tests.flatMap((test) => test.systems)) {
    system.flagsByRow = new Map();
    for (const [row, flag, detail] of system.flags) {
      system.flagsByRow.set(row, [...(system.flagsByRow.get(row) ?? []), { flag, detail }]);
    }
  }
  return tests;
}
