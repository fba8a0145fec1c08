import type { AnyNode } from "acorn";
import { TICKS_PER_PASS, WEIGHTS, type Weights } from "./costs.ts";
import { childrenOf, isEval, isReference, parseWithTokens } from "./syntax.ts";

/** The name under which metered code finds its `Cpu`. */
export const CPU = "$cpu";

/** The name of `meter` itself, for text that is evaluated in a function's own scope. */
export const METER = "$meter";

const CHECK = `${CPU}.ticks>${CPU}.limit&&${CPU}.stop()`;
const RETHROW = `if(${CPU}.stopped)${CPU}.stop();`;

/**
 * Adds the cost of running `source` on Espruino to the source itself.
 *
 * Espruino reads all the text it passes, run or not. So whatever encloses a statement or a branch
 * pays for skipping it, and the part itself, if reached, pays the difference.
 */
export function meter(source: string, weights: Weights = WEIGHTS): string {
  const { program, tokensBefore } = parseWithTokens(source);
  const insertions: { at: number; text: string }[] = [];
  const closeLater = new Set<AnyNode>();
  let functionDepth = 0;

  const insert = (at: number, text: string) => insertions[insertions.push({ at, text }) - 1];
  const add = (passes: number) => `${CPU}.ticks+=${Math.round(passes * TICKS_PER_PASS)}`;
  // A declaration has no value, so the console still prints that of the user's last statement.
  const statement = (code: string) => (functionDepth > 0 ? `${code};` : `{let $_=(${code})}`);
  const read = (node: AnyNode, perToken: number) =>
    (tokensBefore[node.end] - tokensBefore[node.start]) * perToken +
    (node.end - node.start) * weights.character;
  const flat = (node: AnyNode) => read(node, weights.token);

  function skipped(node: AnyNode): number {
    if (node.type === "BlockStatement") return read(node, weights.scanned);
    let cost = read(node, weights.parsed);
    for (const child of childrenOf(node)) cost += skipped(child) - read(child, weights.parsed);
    return cost;
  }

  /** Makes `node` pay for itself when reached, less `paid`. Returns `paid`. */
  function selfPaying(node: AnyNode, paid: number, form: Form, first = ""): number {
    const opening = insert(node.start, "");
    const charge = first + add(executed(node) - paid);
    if (form === "expression") opening.text = `(${charge},`;
    else opening.text = (form === "body" ? "{" : "") + statement(charge);
    if (form !== "listed") insert(node.end, form === "body" ? "}" : ")");
    return paid;
  }

  function functionBody(body: AnyNode): number {
    functionDepth++;
    if (body.type === "BlockStatement") {
      // Coming first, this also turns off "use strict", which Espruino ignores.
      const opening = insert(body.start + 1, "");
      opening.text = `${add(executed(body))};${CHECK};`;
    } else {
      selfPaying(body, 0, "expression", `${CHECK},`);
    }
    functionDepth--;
    return skipped(body);
  }

  /** Only V8's own `eval` sees local variables. All other uses go to the board's, which caches. */
  function routeEval(parent: AnyNode, name: AnyNode): void {
    if (functionDepth > 0 && parent.type === "CallExpression" && parent.callee === name) {
      insert(name.end, `(${METER}`);
      closeLater.add(parent);
    } else {
      insert(name.start, "globalThis.");
    }
  }

  /** What `parent` pays for `child`. */
  function share(parent: AnyNode, child: AnyNode): number {
    if (isEval(child) && isReference(parent, child)) routeEval(parent, child);
    switch (parent.type) {
      case "Program":
      case "BlockStatement":
        return selfPaying(child, read(child, weights.scanned), "listed");
      case "SwitchCase":
        return child === parent.test
          ? executed(child)
          : selfPaying(child, skipped(child), "listed");
      case "IfStatement":
        return child === parent.test ? executed(child) : selfPaying(child, skipped(child), "body");
      case "ConditionalExpression":
      case "LogicalExpression":
        if (child === ("test" in parent ? parent.test : parent.left)) break;
        return selfPaying(child, skipped(child), "expression");
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        if (child === parent.body) return selfPaying(child, 0, "body", `${CHECK},`);
        if (!("test" in parent) || ("init" in parent && child === parent.init)) break;
        return selfPaying(child, 0, "expression");
      case "FunctionDeclaration":
      case "FunctionExpression":
      case "ArrowFunctionExpression":
        if (child === parent.body) return functionBody(child);
        break;
      case "CatchClause":
        if (child !== parent.body) break;
        insert(child.start + 1, RETHROW);
        break;
      case "TryStatement":
        if (child === parent.finalizer) insert(child.start + 1, RETHROW);
        break;
    }
    return executed(child);
  }

  function executed(node: AnyNode): number {
    let cost = flat(node);
    if ("operator" in node) cost += weights.operator;
    if (node.type === "Identifier") cost += weights.lookup;
    if (node.type === "MemberExpression" && node.computed) cost += weights.lookup;
    if (node.type === "CallExpression" || node.type === "NewExpression") cost += weights.call;
    if ("callee" in node && node.callee.type === "MemberExpression" && !node.callee.computed)
      cost += weights.method;
    for (const child of childrenOf(node)) cost += share(node, child) - flat(child);
    if (closeLater.has(node)) insert(node.end, ")");
    return cost;
  }

  const opening = insert(0, "");
  opening.text = statement(add(executed(program)));
  let text = "";
  let copied = 0;
  for (const insertion of insertions.sort((a, b) => a.at - b.at)) {
    text += source.slice(copied, insertion.at) + insertion.text;
    copied = insertion.at;
  }
  return text + source.slice(copied);
}

/** An expression, a statement in a list, or a statement that stands alone as a body. */
type Form = "expression" | "listed" | "body";
