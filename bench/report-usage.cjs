// Preloaded into a measured process, which then reports its own use of resources on descriptor 3 as it exits.
const { writeSync } = require('node:fs');

process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));
