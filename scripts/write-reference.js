// Writes the JSON Schemas and docs/reference.md from the schemas and the command table.
import { writeFileSync } from 'node:fs';
import { referenceFiles } from './reference.js';

for (const [path, text] of Object.entries(referenceFiles())) writeFileSync(path, text);
