// For tests that need no real time, so that they can use what the live calls beside them leave.
import { constants, setPriority } from 'node:os';

setPriority(constants.priority.PRIORITY_LOW);
