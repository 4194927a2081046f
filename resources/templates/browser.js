// The sentence browser. Sentences only ever reach the page as text nodes.
const AT_A_TIME = 10;
const byId = (id) => document.getElementById(id);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const tests = await unpack(byId("packed").textContent);
const lines = tests.flatMap((test) => test.lines.map((line) => ({ ...line, test })));
let chosen = [];

// A system's chrF on a line, followed by the names of its failures.
const marks = (line, system) => line.marks[line.test.systems.indexOf(system)];

function lead(line) {
  const [ahead, behind] = ["ahead", "behind"].map((id) => marks(line, byId(id).value));
  return ahead && behind && ahead[0] !== null ? ahead[0] - behind[0] : null;
}

function choose() {
  const [test, failure, failing] = ["test", "failure", "failing"].map((id) => byId(id).value);
  const words = byId("search").value.toLowerCase();
  const fails = (line) =>
    (failing ? [marks(line, failing)] : line.marks).some((found) => found?.includes(failure));
  chosen = lines
    .filter((line) => !test || line.test.name === test)
    .filter((line) => !failure || fails(line))
    .filter((line) => !words || line.texts.some((text) => text.toLowerCase().includes(words)));
  for (const line of chosen) line.lead = lead(line);
  chosen.sort((a, b) => (b.lead ?? -101) - (a.lead ?? -101));
  byId("count").textContent = `${chosen.length.toLocaleString("en")} of ${lines.length.toLocaleString("en")} lines.`;
  byId("lines").replaceChildren();
  showMore();
}

function card(line) {
  const list = element("dl");
  line.test.labels.forEach((label, at) => {
    const text = element("dd", "", at < line.test.labels.indexOf(line.test.systems[0]) ? "given" : "");
    text.append(element("bdi", line.texts[at]));
    const [chrf, ...failures] = marks(line, label) ?? [];
    if (typeof chrf === "number") text.append(element("small", chrf));
    text.append(...failures.map((name) => element("small", name, "failed")));
    const compared = [byId("ahead").value, byId("behind").value].includes(label);
    list.append(element("dt", label, compared ? "compared" : ""), text);
  });
  const gap = line.lead === null ? "" : `, lead ${line.lead}`;
  const article = element("article");
  article.append(element("h4", `${line.test.name}, line ${line.number}${gap}`), list);
  return article;
}

function showMore() {
  const shown = byId("lines").childElementCount;
  byId("lines").append(...chosen.slice(shown, shown + AT_A_TIME).map(card));
  byId("more").hidden = shown + AT_A_TIME >= chosen.length;
}

byId("test").append(...tests.map((test) => new Option(test.name)));
const failures = new Set(lines.flatMap((line) => line.marks.flatMap((found) => found.slice(1))));
byId("failure").append(...[...failures].sort().map((name) => new Option(name)));
const systems = [...new Set(tests.flatMap((test) => test.systems))];
for (const id of ["failing", "ahead", "behind"]) {
  byId(id).append(...systems.map((system) => new Option(system)));
}
byId("controls").addEventListener("input", choose);
byId("controls").addEventListener("submit", (event) => event.preventDefault());
byId("more").addEventListener("click", showMore);
choose();
