// The tests that the page carries, compressed and in Base64.
export async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const tests = await new Response(stream).json();
  for (const test of tests) {
    test.raised = new Set();
    for (const system of test.systems) {
      system.flagsByRow = test.numbers.map(() => []);
      for (const [row, flag, detail] of system.flags) {
        system.flagsByRow[row].push({ flag, detail });
        test.raised.add(flag);
      }
    }
  }
  return tests;
}
