// Makes the compiled API the baseline that `npm run compat` holds later builds to. Prose and source locations are left out, so that it changes only with the API.
import * as fs from 'node:fs';
import * as path from 'node:path';

const assembly = JSON.parse(fs.readFileSync(path.join(__dirname, '../../.jsii'), 'utf8'));
const { types, ...header } = assembly;
delete header.readme;
const lean = (key, value) =>
  ['locationInModule', 'symbolId', 'summary', 'remarks', 'default'].includes(key) ? undefined : value;
const baseline = { ...header, fingerprint: '', types: JSON.parse(JSON.stringify(types, lean)) };
fs.writeFileSync(path.join(__dirname, '.api/.jsii'), `${JSON.stringify(baseline, undefined, 1)}\n`);
