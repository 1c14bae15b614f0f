import { Document, visit } from 'yaml';

/** A scenario file's text. As on reading, text that looks like a number needs no quotes. */
export function asYaml(scenario: object): string {
  const asText = (_: unknown, value: unknown) =>
    typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  const document = new Document(scenario, asText, { schema: 'failsafe' });
  // A line or an event fits on one line, as people write them.
  visit(document, {
    Map(_, map) {
      map.flow = map.has('audio') || map.has('press') || map.has('says') || map.has('after_s');
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
