import type { FactKindName } from '../../core/expectations.ts';
import { count } from './count.ts';
import { date } from './date.ts';
import type { FactKind } from './kind.ts';
import { money } from './money.ts';
import { code, phone } from './spelled.ts';
import { time } from './time.ts';

/** The kinds that have values. Names and text are phrases. */
export const VALUE_KINDS: Partial<Record<FactKindName, FactKind>> = { code, phone, time, date, money, count };
