// Reads the files of `check APP --nodes NODES` or `audit CLUSTER`, and runs the rules and every drill but one. No flag
// of the command leaves a drill out.
const { analyze } = require('../lib/analysis');
const { readInputs } = require('../lib/check/inputs');
const { BUILT_IN_LOSSES } = require('../lib/inventory/losses');
const { drillsFor } = require('../lib/simulation/drills');

const [leftOut, command, file, , nodesFile] = process.argv.slice(2);
const names = drillsFor({ losses: BUILT_IN_LOSSES }).map(({ name }) => name);
if (leftOut !== 'none' && !names.includes(leftOut)) throw new Error(`There is no drill ${leftOut}, only ${names}.`);

const reading = { note: () => {} };
const { input } =
  command === 'audit'
    ? readInputs(undefined, { clusterFile: file }, reading)
    : readInputs([file], { nodesFile }, reading);
analyze({ ...input, settings: { drills: names.filter((name) => name !== leftOut) } });
