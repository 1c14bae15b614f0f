import { join } from 'node:path';
import { REPOSITORY } from './cli.js';

export const STORED_RUN = join(REPOSITORY, 'test', 'stored-runs', 'format-1');
/** Its agent talks on through a barge-in at 3.29 s. */
export const STORED_CALL = join(STORED_RUN, 'calls', 'barge-in--t1', 'call.wav');
