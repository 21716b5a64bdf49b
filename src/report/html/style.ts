export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --line: #dcdfe5; --ink: #1b2230; --faint: #5d6778;
  --good: #17753a; --weak: #945b00; --bad: #c4262e; --accent: #2456d6; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12151b; --card: #1b2029; --line: #323a48; --ink: #e6e9ef; --faint: #9aa4b5;
    --good: #5cc983; --weak: #e8b04a; --bad: #ff7b7b; --accent: #7ea4ff; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1240px; padding: 24px; background: var(--page); color: var(--ink); font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 22px; }
h2 { margin: 26px 0 10px; font-size: 16px; }
h3, p { margin: 0; font-size: inherit; }
code { font: 12.5px ui-monospace, monospace; }
header, .controls { display: flex; flex-wrap: wrap; gap: 8px 12px; align-items: center; }
.good { color: var(--good); } .weak, .warning { color: var(--weak); } .bad, .error { color: var(--bad); } .faint { color: var(--faint); }
.badge { padding: 2px 12px; border: 1.5px solid; border-radius: 99px; font-weight: 700; }
button, select { max-width: 100%; padding: 5px 12px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; cursor: pointer; }
button[aria-pressed=true] { border-color: var(--accent); background: var(--accent); color: var(--card); }
#status { margin: 10px 0; font-weight: 600; }
#zones { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(270px, 100%), 1fr)); gap: 12px; }
.zone, .finding, .scroll { border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.zone { padding: 12px; }
.zone h3 { display: flex; justify-content: space-between; gap: 8px; margin-bottom: 8px; }
.zone h3 span + span { flex: none; font-weight: 400; }
.zone.lost { border-color: var(--bad); background: repeating-linear-gradient(135deg, transparent 0 8px, #c4262e14 8px 16px), var(--card); }
.nodes { display: grid; grid-template-columns: repeat(auto-fill, minmax(130px, 1fr)); gap: 6px; }
.node { min-height: 54px; padding: 6px 8px; border: 1px solid var(--line); border-radius: 6px; background: var(--page); font-size: 12px; }
.lost .node { opacity: .55; }
.pods { display: flex; flex-wrap: wrap; gap: 4px; align-items: center; margin-top: 4px; }
.pod { display: inline-block; width: 14px; height: 14px; border-radius: 50%; background: var(--hue); vertical-align: -2px; }
.pod.moved { border: 3px solid var(--hue); background: none; }
.lost .pod { background: var(--faint); }
td .pod { margin-right: 8px; }
.dense .nodes { grid-template-columns: repeat(auto-fill, minmax(26px, 1fr)); gap: 3px; }
.dense .node { min-height: 24px; padding: 0; border-radius: 4px; line-height: 22px; text-align: center; font-size: 11px; overflow: hidden;
  background: color-mix(in srgb, var(--accent) var(--load), var(--page)); }
.dense .node.gained { border-color: var(--ink); font-weight: 700; }
#legend { margin-top: 8px; font-size: 12.5px; }
.scroll { max-height: 480px; overflow: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 7px 12px; text-align: left; overflow-wrap: normal; }
th { position: sticky; top: 0; background: var(--card); color: var(--faint); font-size: 12px; }
td { border-top: 1px solid var(--line); }
.finding { margin-bottom: 8px; padding: 10px 14px; border-left: 4px solid currentColor; }
.finding p { margin-top: 3px; color: var(--ink); }
.finding h3 code { color: var(--faint); font-weight: 400; }
summary { margin: 8px 0; cursor: pointer; }
`;
