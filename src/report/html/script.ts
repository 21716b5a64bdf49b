/** Draws the cluster from the page's data. Names reach the page as text nodes only. */
export const SCRIPT = `
const { nodes, zones, workloads } = JSON.parse(document.getElementById('data').textContent);
const DENSE_FROM = 61, MAX_DOTS = 40;
const dense = nodes.length >= DENSE_FROM;
const byId = (id) => document.getElementById(id);
const plural = (count, noun) => count + ' ' + noun + (count === 1 ? '' : 's');
const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);
let lost = -1;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) made.append(child);
  return made;
}

function dot(index, moved) {
  const pod = element('span', moved ? 'pod moved' : 'pod');
  // No red or green: those are for verdicts.
  pod.style.setProperty('--hue', 'hsl(' + (175 + (40 + index * 93) % 150) + ' 62% ' + [50, 58, 36][index % 3] + '%)');
  pod.title = workloads[index].name;
  return pod;
}

// For each node, the shown workloads' pods on it. The lost zone keeps the pods that it had, to show what went.
function podsByNode(shown) {
  const pods = nodes.map(() => []);
  for (const index of shown) {
    const { placement, losses } = workloads[index];
    const before = new Map(losses[lost]?.before ?? placement);
    const after = losses[lost]?.after;
    for (const [node, count] of before) if (!after || nodes[node].zone === lost) pods[node].push({ index, count, moved: 0 });
    for (const [node, count] of after || []) {
      if (nodes[node].zone !== lost) pods[node].push({ index, count, moved: Math.max(0, count - (before.get(node) || 0)) });
    }
  }
  return pods;
}

function drawNode({ name }, pods, most) {
  const total = sum(pods, (pod) => pod.count);
  const node = element('div', pods.some((pod) => pod.moved) ? 'node gained' : 'node');
  node.title = [name, ...pods.map((pod) => pod.count + ' \\u00d7 ' + workloads[pod.index].name)].join('\\n');
  if (dense) {
    node.style.setProperty('--load', (total && 12 + 43 * total / most) + '%');
    node.append(total || '');
    return node;
  }
  const dots = element('div', 'pods');
  for (const { index, count, moved } of pods) {
    for (let pod = 0; pod < count && dots.children.length < MAX_DOTS; pod++) dots.append(dot(index, pod >= count - moved));
  }
  if (total > MAX_DOTS) dots.append('+' + (total - MAX_DOTS));
  node.append(name, dots);
  return node;
}

function describe(shown) {
  const left = (workload) => workload.recovered[lost] ?? sum(workload.placement, ([node, count]) => lost >= 0 && nodes[node].zone === lost ? 0 : count);
  const chosen = shown.map((index) => workloads[index]);
  const short = chosen.filter((workload) => left(workload) < workload.replicas);
  const names = short.slice(0, 5).map((workload) => workload.name + ' (' + left(workload) + '/' + workload.replicas + ')');
  byId('status').className = short.length ? 'bad' : 'good';
  byId('status').textContent = (lost < 0 ? 'With every zone up, ' : 'After the loss of ' + zones[lost] + ', ')
    + sum(chosen, left) + ' of ' + plural(sum(chosen, (workload) => workload.replicas), 'pod') + ' run.'
    + (short.length ? ' Short: ' + names.join(', ') + (short.length > 5 ? ' and ' + (short.length - 5) + ' more.' : '.') : '');
}

function draw() {
  const picked = byId('workload').selectedIndex - 1;
  const shown = picked < 0 ? [...workloads.keys()] : [picked];
  const pods = podsByNode(shown);
  const totals = pods.map((list) => sum(list, (pod) => pod.count));
  const most = totals.reduce((a, b) => Math.max(a, b), 1);
  const members = [...zones, null].map(() => []);
  nodes.forEach((node, index) => members[node.zone ?? zones.length].push(index));
  byId('zones').replaceChildren(...members.flatMap((inZone, zone) => inZone.length === 0 ? [] : element('section', zone === lost ? 'zone lost' : 'zone',
    element('h3', '', element('span', '', zones[zone] ?? 'No zone label'), element('span', zone === lost ? 'bad' : 'faint',
      plural(inZone.length, 'node') + ', ' + plural(sum(inZone, (node) => totals[node]), 'pod') + (zone === lost ? ' lost' : ''))),
    element('div', 'nodes', ...inZone.map((node) => drawNode(nodes[node], pods[node], most))))));
  buttons.forEach((button, index) => button.setAttribute('aria-pressed', index - 1 === lost));
  describe(shown);
}

const buttons = [...document.querySelectorAll('.controls button')];
buttons.forEach((button, index) => button.addEventListener('click', () => { lost = index - 1; draw(); }));
byId('workload').addEventListener('change', draw);
byId('zones').classList.toggle('dense', dense);
byId('legend').textContent = dense
  ? 'A square is a node, with its count of pods; point at it for names. An outlined one took over pods from the lost zone.'
  : 'A dot is a pod, in the colour of its workload. A ring is a pod that came back on another node.';
if (!dense) document.querySelectorAll('tbody td:first-child').forEach((cell, index) => cell.prepend(dot(index)));
draw();
`;
