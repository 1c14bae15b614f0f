import { z } from 'zod';
import { createProgram } from '../dist/src/cli/program.js';
import { configSchema } from '../dist/src/scenario/config-schema.js';
import { factFieldsSchema, stateSchema } from '../dist/src/scenario/expect-schema.js';
import { scenarioSchema } from '../dist/src/scenario/scenario-schema.js';
import { stepFieldsSchema } from '../dist/src/scenario/script-schema.js';
import { commonFields, liveKitFields, twilioFields } from '../dist/src/scenario/target-schema.js';

/** Zod leaves out the default of a field that is converted from text, which all numbers are. */
function keepDefault({ zodSchema, jsonSchema }) {
  if (zodSchema.def.type === 'default') jsonSchema.default = zodSchema.def.defaultValue;
}

function cell(text) {
  return String(text).replaceAll('|', '\\|');
}

function table(header, rows) {
  const lines = [header, header.map(() => '---'), ...rows];
  return lines.map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

function valuesOf(field) {
  if (field.enum) return field.enum.map((name) => `\`${name}\``).join(', ');
  if (field.type !== 'number' && field.type !== 'integer') return '';
  const low = field.minimum === undefined ? `over ${field.exclusiveMinimum}` : `from ${field.minimum}`;
  return field.maximum < Number.MAX_SAFE_INTEGER ? `${low} to ${field.maximum}` : low;
}

function fieldTable(schema, only) {
  const rows = Object.entries(schema.properties)
    .filter(([key, field]) => field.description && (!only || key in only))
    .map(([key, field]) => {
      const plainDefault = typeof field.default === 'object' ? undefined : field.default;
      const fallback = schema.required?.includes(key) ? 'required' : '';
      return [
        `\`${key}\``,
        plainDefault === undefined ? fallback : `\`${plainDefault}\``,
        valuesOf(field),
        field.description,
      ];
    });
  return table(['Key', 'Default', 'Values', 'Meaning'], rows);
}

function commandSections(command, prefix) {
  if (command.commands.length > 0) {
    return command.commands.flatMap((child) => commandSections(child, `${prefix}${command.name()} `));
  }
  const help = command.createHelp();
  const operands = command.registeredArguments.map((argument) => [
    `\`${argument.name()}\``,
    help.argumentDescription(argument),
  ]);
  const options = command.options
    .filter((option) => !option.hidden)
    .map((option) => [`\`${option.flags}\``, help.optionDescription(option)]);
  const description = command.description().replace(/^./, (letter) => letter.toUpperCase());
  return [
    `### ${prefix}${command.name()}`,
    `${description}.`,
    table(['Argument', 'Meaning'], [...operands, ...options]),
  ];
}

/** Each generated file's text, by its path in the repository. */
export function referenceFiles() {
  const schemas = [configSchema, scenarioSchema, stepFieldsSchema, factFieldsSchema, stateSchema];
  const [config, scenario, step, fact, state] = schemas.map((schema) =>
    z.toJSONSchema(schema, { io: 'input', target: 'draft-7', override: keepDefault }),
  );
  const { caller, chaos, expect } = scenario.properties;
  const target = config.properties.targets.additionalProperties;
  const events = Object.entries(chaos.properties.events.items.properties);
  const page = [
    '# Reference',
    'Every command, flag and key. `npm run reference` writes this page and `schemas/` from the source.',
    ...['## Commands', ...commandSections(createProgram(), '')],
    ...[
      '## callback.yaml',
      fieldTable(config),
      '### A target',
      fieldTable(target, commonFields),
      '### A livekit target',
      fieldTable(target, liveKitFields),
      '### A twilio-stream target',
      fieldTable(target, twilioFields),
      "### A target's chat",
      fieldTable(target.properties.chat),
      '### A provider',
      fieldTable(config.properties.providers.properties.llm),
    ],
    ...[
      '## Scenario',
      fieldTable(scenario),
      '### caller',
      fieldTable(caller),
      '### A script step',
      fieldTable(step),
      '### chaos',
      fieldTable(chaos),
    ],
    ...['### expect', fieldTable(expect), '### expect.thresholds', fieldTable(expect.properties.thresholds)],
    ...['### A fact', fieldTable(fact), '### expect.state', fieldTable(state)],
    ...[
      '## Disturbances',
      ...events.flatMap(([type, event]) => [`### ${type}`, event.description, fieldTable(event)]),
    ],
  ];
  return {
    'schemas/config.schema.json': `${JSON.stringify(config, null, 2)}\n`,
    'schemas/scenario.schema.json': `${JSON.stringify(scenario, null, 2)}\n`,
    'docs/reference.md': `${page.join('\n\n')}\n`,
  };
}
