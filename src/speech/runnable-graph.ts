import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import protobuf from 'protobufjs/light.js';

/** The newest version of ONNX's format that onnxruntime-node knows. The models use nothing of a later one. */
const IR_VERSION = 9;
const DATA_TYPES = { uint8: 2, int8: 3 };
const CPU_INFO = '/proc/cpuinfo';
const RUNTIME_OPS = { domain: 'com.microsoft', version: 1 };

interface GraphNode {
  input: string[];
  output: string[];
  opType: string;
  attribute?: { graph?: Graph }[];
  domain?: string;
}

interface Weights {
  name: string;
  dataType: number;
  rawData: Uint8Array;
  int32Data: number[];
}

interface Graph {
  node: GraphNode[];
  initializer: Weights[];
  /** The types of its values, which the runtime can also work out. */
  valueInfo: { name: string }[];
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
    Graph: {
      fields: { node: many(1, 'Node'), initializer: many(5, 'Weights'), valueInfo: many(13, 'Value') },
    },
    Value: { fields: { name: one(1, 'string') } },
    Weights: {
      fields: {
        dataType: one(2, 'int32'),
        int32Data: many(5, 'int32'),
        name: one(8, 'string'),
        rawData: one(9, 'bytes'),
      },
    },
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

function withBranches(graph: Graph): Graph[] {
  const branches = graph.node.flatMap(({ attribute = [] }) => attribute.flatMap((one) => one.graph ?? []));
  return [graph, ...branches.flatMap(withBranches)];
}

/** Other x86 processors multiply signed weights in 16 bits, which overflows. */
function hasVnni(): boolean {
  return existsSync(CPU_INFO) && /\bavx(512)?_vnni\b/.test(readFileSync(CPU_INFO, 'latin1'));
}

/** VNNI takes only signed weights. Their zero points move with them, so every product stays the same. */
function signWeights(graphs: readonly Graph[]): void {
  const convolutions = graphs.flatMap((graph) => graph.node.filter(({ opType }) => opType === 'ConvInteger'));
  const mustStay = new Set(convolutions.flatMap(({ input }) => input));
  for (const weights of graphs.flatMap(({ initializer }) => initializer)) {
    if (weights.dataType !== DATA_TYPES.uint8 || mustStay.has(weights.name)) continue;
    const { rawData } = weights;
    for (let i = 0; i < rawData.length; i++) rawData[i]! ^= 0x80;
    weights.int32Data = weights.int32Data.map((value) => value - 0x80);
    weights.dataType = DATA_TYPES.int8;
  }
  for (const graph of graphs)
    graph.valueInfo = graph.valueInfo.filter(({ name }) => !/quantized|zero_point/.test(name));
}

/** As exported, attention turns and scales a copy of all its keys for every token. Scaling the scores spares both. */
function scaleScoresNotKeys(graph: Graph): void {
  const makers = new Map(graph.node.map((maker) => [maker.output[0], maker]));
  const dropped = new Set<GraphNode>();
  graph.node = graph.node
    .flatMap((product) => {
      const scaling = product.opType === 'MatMul' ? makers.get(product.input[1]) : undefined;
      const [keys, scale] = scaling?.opType === 'Mul' ? scaling.input : [];
      if (makers.get(keys)?.opType !== 'Transpose') return product;
      dropped.add(scaling!);
      const unscaled = `${product.output[0]}_unscaled`;
      return [
        node('MatMul', [product.input[0]!, keys!], unscaled),
        node('Mul', [unscaled, scale!], ...product.output),
      ];
    })
    .filter((kept) => !dropped.has(kept));
}

/**
 * As exported, a decoder turns its whole vocabulary's weights into floats for every token, which is over half of
 * its time. This multiplies in integers instead. What rounding takes from the input is multiplied too, and added back.
 */
function scoreInIntegers(graph: Graph): void {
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
  const graphs = withBranches(model.graph);
  for (const graph of graphs) {
    scoreInIntegers(graph);
    scaleScoresNotKeys(graph);
  }
  if (hasVnni()) signWeights(graphs);
  return MODEL.encode(model).finish();
}
