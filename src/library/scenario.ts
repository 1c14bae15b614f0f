import type { ParamsByType } from '../chaos/index.ts';
import type { FactKindName } from '../core/expectations.ts';
import type { ScenarioFile } from '../scenario/scenario-schema.ts';

/** What has a default may be left out, at any depth. */
type Loose<T> = T extends readonly unknown[]
  ? { [K in keyof T]: Loose<T[K]> }
  : T extends object
    ? { [K in keyof T]?: Loose<T[K]> }
    : T;

type Written = Loose<ScenarioFile>;

/** One disturbance, such as `{ barge_in: { turn: 2, say: 'Wait' } }`. */
export type ChaosEvent = {
  [Type in keyof ParamsByType]: Record<Type, Loose<ParamsByType[Type]>>;
}[keyof ParamsByType];

type FactFields = Partial<Record<FactKindName, string | number | { state: string }>> & {
  of?: string;
  label?: string;
};

export type Expect = Omit<NonNullable<Written['expect']>, 'entities_spoken'> & {
  entities_spoken?: (string | FactFields)[];
};

/** The same keys as a scenario file has. Files that it names are found from the working folder. */
export interface Scenario extends Omit<Written, 'caller' | 'chaos' | 'expect'> {
  caller: NonNullable<Written['caller']>;
  chaos?: Omit<NonNullable<Written['chaos']>, 'events'> & { events?: ChaosEvent[] };
  expect?: Expect;
}

/** Gives a scenario its type. It is checked when it is run. */
export function defineScenario(scenario: Scenario): Scenario {
  return scenario;
}
