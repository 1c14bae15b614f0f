import { readFile } from 'node:fs/promises';
import protobuf from 'protobufjs/light.js';

/** The newest version of ONNX's format that onnxruntime-node knows. The models use nothing of a later one. */
const IR_VERSION = 9;
const RUNTIME_OPS = { domain: 'com.microsoft', version: 1 };

interface GraphNode {
  input: string[];
  output: string[];
  opType: string;
  attribute?: { graph?: Graph }[];
  domain?: string;
}

interface Graph {
  node: GraphNode[];
}

interface Model {
  irVersion: number;
  graph: Graph;
  opsets: (typeof RUNTIME_OPS)[];
}

const one = (id: number, type: string) => ({ id, type });
const many = (id: number, type: string) => ({ id, type, rule: 'repeated' });

/** Only what is changed here. All other fields pass through as they are. */
const MODEL = protobuf.Root.fromJSON({
  nested: {
    Model: { fields: { irVersion: one(1, 'int32'), graph: one(7, 'Graph'), opsets: many(8, 'Opset') } },
    Opset: { fields: { domain: one(1, 'string'), version: one(2, 'int32') } },
    Graph: { fields: { node: many(1, 'Node') } },
    Attribute: { fields: { graph: one(6, 'Graph') } },
    Node: {
      fields: {
        input: many(1, 'string'),
        output: many(2, 'string'),
        opType: one(4, 'string'),
        attribute: many(5, 'Attribute'),
        domain: one(7, 'string'),
      },
    },
  },
}).lookupType('Model');

function node(opType: string, input: string[], ...output: string[]): GraphNode {
  return { opType, input, output };
}

/**
 * As exported, a decoder turns its whole vocabulary's weights into floats for every token, which is over half of
 * its time. This multiplies in integers instead. What rounding takes from the input is multiplied too, and added back.
 */
function scoreInIntegers(graph: Graph): void {
  for (const { attribute = [] } of graph.node) {
    for (const branch of attribute) if (branch.graph) scoreInIntegers(branch.graph);
  }
  const product = graph.node.find(({ opType, output }) => opType === 'MatMul' && output[0] === 'logits');
  const unpacking = graph.node.find(
    ({ opType, output }) => opType === 'DequantizeLinear' && output[0] === product?.input[1],
  );
  if (!product || !unpacking) return;
  const state = product.input[0]!;
  const rounded = ['state_integers', 'state_scale', 'state_zero'];
  const times = (input: string, output: string): GraphNode => ({
    ...node('DynamicQuantizeMatMul', [input, ...unpacking.input], output),
    domain: RUNTIME_OPS.domain,
  });
  graph.node = [
    ...graph.node.filter((kept) => kept !== product && kept !== unpacking),
    node('DynamicQuantizeLinear', [state], ...rounded),
    node('DequantizeLinear', rounded, 'state_rounded'),
    node('Sub', [state, 'state_rounded'], 'state_rest'),
    times(state, 'logits_rounded'),
    times('state_rest', 'logits_rest'),
    node('Add', ['logits_rounded', 'logits_rest'], 'logits'),
  ];
}

/** A recogniser's ONNX file, in the form that is run. */
export async function runnableGraph(path: string): Promise<Uint8Array> {
  const reader = Object.assign(protobuf.Reader.create(await readFile(path)), { discardUnknown: false });
  const model = MODEL.decode(reader) as unknown as Model;
  model.irVersion = IR_VERSION;
  model.opsets.push(RUNTIME_OPS);
  scoreInIntegers(model.graph);
  return MODEL.encode(model).finish();
}
