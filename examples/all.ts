// Synthesizes every example into dist/.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

for (const name of readdirSync(__dirname)) {
  const main = join(__dirname, name, 'main.ts');
  if (!existsSync(main)) continue;
  execFileSync(process.execPath, [...process.execArgv, main], { stdio: 'inherit' });
  console.log(`examples/${name} -> dist/${name}`);
}
