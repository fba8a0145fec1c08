import { existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../src/errors.ts";
import { loadTopology } from "../../src/topology/load.ts";
import { components, hopCounts } from "../../src/topology/search.ts";
import { scratchFolder } from "../support/cli.ts";

function saved(content, name = "graph") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** `a:b,c b:a c:a`: each node with its neighbours. */
async function read(content) {
  const { graph, notes } = await loadTopology(saved(content), "1");
  const rows = Array.from({ length: graph.size }, (_, v) => {
    return `${graph.name(v)}:${Array.from(graph.neighbours(v), (w) => graph.name(w))}`;
  });
  return { shape: rows.join(" "), notes };
}

async function refusal(spec) {
  const error = await loadTopology(spec, "1").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message;
}

const graphml = (body) => `<?xml version="1.0"?>\n<graphml><graph>${body}</graph></graphml>`;
const NODES = '<node id="a"/><node id="b"/><node id="c"/>';
const EDGES = '<edge source="a" target="b"/><edge source="b" target="c"/>';

test.each([
  "a b\nb c",
  "\ufeffa b\r\n\r\nb c\r\n",
  "a b\rb c\r",
  "# a, b\n% c\n  a   b  # first, of two\nb\tc 3.5\n",
  "a\tb\nb\tc\n",
  "a, b\n,,\nb, c\n",
  "sep=;\nSource;Target;Weight\na;b;1,5\nb;c;2\n",
  "weight,target,source\n1,b,a\n2,c,b\n",
  "a b 1,5\nb c 2,5\n",
  '"a","b"\n"b","c"\n',
  "a b {'weight': 1, 'x': 2}\nb c {'weight': 1, 'x': 2}\n",
  "a -- b\nb -> c\n",
  "My network\nsource target\na b\nb c\n",
  "graph g {\na -- b -- c\n}",
  graphml(NODES + EDGES),
  `\ufeff\r\n${graphml(EDGES + NODES)}`,
  graphml(`<node id="a"><data><node id="x"/></data><graph><node id="b"/></graph></node>${EDGES}`),
  graphml(NODES + EDGES).replace(/<(\/?)(?=\w)/g, "<$1g:"),
])("%j is the line a-b-c", async (content) => {
  expect((await read(content)).shape).toBe("a:b b:a,c c:b");
});

test.each([
  ["1 01\n1.0 __proto__\nA a", "1:01 01:1 1.0:__proto__ __proto__:1.0 A:a a:A"],
  ["New York\tSão Paulo", "New York:São Paulo São Paulo:New York"],
  ['"a, b" c#1', "a, b:c#1 c#1:a, b"],
  ["hub 1\n1 2\n2 3", "hub:1 1:hub,2 2:1,3 3:2"],
  [graphml('<node id="a&amp;b"/><node id="01"/><node id="1"/>'), "a&b: 01: 1:"],
])("ids in %j are exact text", async (content, shape) => {
  expect((await read(content)).shape).toBe(shape);
});

test("notes tell what was dropped, and a loop keeps its node", async () => {
  expect(await read("a b\nb a\na b\nc c")).toEqual({
    shape: "a:b b:a c:",
    notes: ["Dropped 1 loop from a node to itself.", "Dropped 2 repeated edges."],
  });
  expect((await read("a b")).notes).toEqual([]);
  expect((await read("a b\nB c")).notes).toEqual([expect.stringMatching(/"b" and "B" are two/)]);
});

test.each([
  ["rign:8", /no such topology or file.*ring:N/],
  ["ring:0", /1 or more, as in ring:8/],
  ["ring:2.5", /as in ring:8/],
  ["grid:4", /as in grid:4x3/],
  ["line:2000001", /up to 2,000,000 nodes/],
  ["complete:10000", /16,000,000 edges/],
  ["hypercube:99999", /too large/],
  [".", /cannot be read/],
])("%s is refused", async (spec, message) => {
  expect(await refusal(spec)).toMatch(message);
});

test.each([
  ["empty", " \n", /empty/],
  ["all comments", "# nothing\n", /no nodes/],
  ["a list cut short", "a b\nb", /line 2.*two nodes/],
  ["broken inside quotes", 'a,"b\nc",d', /line 2.*line break/],
  ["UTF-16", Buffer.from("\ufeffa b", "utf16le"), /UTF-8/],
  ["XML cut short", graphml(NODES).slice(0, -25), /cut short.*line 2/],
  ["other XML", '<?xml version="1.0"?><svg/>', /not <graphml>/],
  ["missing a target", graphml(`${NODES}<edge source="a"/>`), /needs target/],
  ["using an id twice", graphml(NODES + NODES), /two nodes have the id "a"/],
  ["a hypergraph", graphml(`${NODES}<hyperedge/>`), /two ends/],
  ["endlessly nested", graphml("<graph>".repeat(1e5)), /too deeply/],
])("a file that is %s is refused", async (_, content, message) => {
  expect(await refusal(saved(content))).toMatch(message);
});

test("XML may be 1,000 levels deep", async () => {
  const nested = "<graph>".repeat(997) + NODES + "</graph>".repeat(997);
  expect((await read(graphml(nested))).shape).toBe("a: b: c:");
});

test("an oversize file is refused", async () => {
  const path = saved("a b");
  truncateSync(path, 101e6);
  expect(await refusal(path)).toMatch(/up to 100 MB/);
});

const MAPS = resolve(import.meta.dirname, "../../../shared/data/topologies");

test.skipIf(!existsSync(MAPS))("public maps have their published counts", async () => {
  const cases = Object.entries(JSON.parse(readFileSync(join(MAPS, "expected.json"), "utf8")));
  expect(cases.length).toBeGreaterThan(0);
  for (const [name, expected] of cases) {
    const { graph } = await loadTopology(join(MAPS, name), "1");
    const depths = Array.from({ length: graph.size }, (_, v) => Math.max(...hopCounts(graph, [v])));
    const counts = {
      nodes: graph.size,
      edges: graph.edgeCount,
      components: components(graph).count,
    };
    expect({ ...counts, diameter: Math.max(...depths) }, name).toEqual(expected);
  }
});

test("DOT edges between two groups are counted before Graphviz makes them", async () => {
  const group = (letter, size) =>
    `{${Array.from({ length: size }, (_, at) => letter + at).join(" ")}}`;
  const product = (size) => `graph { ${group("a", size)} -- ${group("b", size)} }`;
  expect((await read(product(2))).shape).toBe("a0:b0,b1 a1:b0,b1 b0:a0,a1 b1:a0,a1");
  expect(await refusal(saved(product(5000)))).toMatch(/16,000,000 edges/);
});
