import { canonicalName } from '../core/text.ts';

function isMap(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isEmpty(value: unknown): boolean {
  return (
    value === undefined ||
    value === null ||
    value === '' ||
    (typeof value === 'object' && Object.keys(value).length === 0)
  );
}

/** A map from another tool's file. It notes which keys were read, so that the rest can be listed as left out. */
export class Fields {
  private readonly values: Map<string, unknown>;
  private readonly readKeys = new Set<string>();

  constructor(data: unknown) {
    const entries = isMap(data) ? Object.entries(data) : [];
    this.values = new Map(
      entries.map(([key, value]) => [canonicalName(key.replace(/(?<=[a-z])(?=[A-Z])/g, '_')), value]),
    );
  }

  /** Those that hold something. */
  get unread(): string[] {
    return [...this.values]
      .filter(([key, value]) => !this.readKeys.has(key) && !isEmpty(value))
      .map(([key]) => key);
  }

  has(key: string): boolean {
    return this.values.has(key);
  }

  /** For keys that say nothing about a test, such as when it was made. */
  ignore(...keys: string[]): void {
    for (const key of keys) this.readKeys.add(key);
  }

  raw(key: string): unknown {
    this.readKeys.add(key);
    return this.values.get(key) ?? undefined;
  }

  /** A value of another kind stays unread. */
  text(key: string): string | undefined {
    const value = this.values.get(key);
    if (typeof value === 'object' || value === undefined) return undefined;
    return String(this.raw(key)).trim() || undefined;
  }

  /** One text counts as a list of one. */
  texts(key: string): string[] {
    const items = [this.values.get(key) ?? []].flat().filter((item) => !isEmpty(item));
    if (!items.some(isMap)) this.ignore(key);
    return items.filter((item) => !isMap(item)).map((item) => String(item).trim());
  }

  map(key: string): Fields {
    return new Fields(this.raw(key));
  }

  maps(key: string): Fields[] {
    return [this.raw(key) ?? []]
      .flat()
      .filter(isMap)
      .map((item) => new Fields(item));
  }

  /** With the other's values for the keys that it lacks. */
  over(defaults: Fields): Fields {
    return new Fields(Object.fromEntries([...defaults.values, ...this.values]));
  }
}
