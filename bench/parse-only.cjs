// The peer of the check at scale: reads the same files with the same parsers, and does nothing else.
const fs = require('node:fs');
const { loadAll } = require('js-yaml');

for (const file of process.argv.slice(2)) {
  const text = fs.readFileSync(file, 'utf8');
  if (file.endsWith('.json')) JSON.parse(text);
  else loadAll(text);
}
