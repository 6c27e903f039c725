import type { Node } from "./layers";

/** The nodes that `outputs` need, each after its inputs. The walk does not look behind `known` nodes. */
export function sortNodes(outputs: readonly Node[], known: { has(node: Node): boolean } = new Set()): Node[] {
  const sorted = new Set<Node>();
  // A stack of our own: RCAN is deeper than some call stacks.
  const pending = outputs.toReversed();
  while (pending.length > 0) {
    const node = pending[pending.length - 1];
    const missing = known.has(node) ? undefined : node.inputs.find((input) => !sorted.has(input));
    if (missing) pending.push(missing);
    else {
      sorted.add(node);
      pending.pop();
    }
  }
  return [...sorted];
}

/** Gives each node a value made from its inputs' values. Most interpreters of a network are one such call. */
export function interpret<Value>(
  outputs: readonly Node[],
  visit: (node: Node, inputs: Value[]) => Value,
): Map<Node, Value> {
  const values = new Map<Node, Value>();
  for (const node of sortNodes(outputs)) {
    const inputs = node.inputs.map((input) => values.get(input) as Value);
    values.set(node, visit(node, inputs));
  }
  return values;
}
