/** A class such as `own` or `malicious` sets `--tone`, and whatever lies within takes its colour from that. */
const COLOURS = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f5f6f8, #0e1116); --card: light-dark(#fff, #161b22); --rule: light-dark(#dfe3e8, #2b323c);
  --ink: light-dark(#1a202b, #e5e9ef); --soft: light-dark(#5a6474, #9aa5b4);
  --blue: light-dark(#2760c4, #7cacf8); --red: light-dark(#c4222f, #ff8085); --amber: light-dark(#9c5a00, #f0b04f);
  --green: light-dark(#17733f, #62cf8e); --violet: light-dark(#7a3fc4, #c5a1f7); --pink: light-dark(#b3267c, #f58cc8);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
  --tone: var(--soft);
}
[data-theme=light] { color-scheme: light }
[data-theme=dark] { color-scheme: dark }
.own, .expected, .info { --tone: var(--blue) }
.other-0, .overwhelming, .malicious, .threat, .unreadable { --tone: var(--red) }
.other-1, .alert, .suspicious, .warning, .banner { --tone: var(--amber) }
.open { --tone: #e3a23b }
.other-2, .unsure { --tone: var(--violet) }
.other-3 { --tone: var(--pink) }
.benign, .low-risk, .cleared { --tone: var(--green) }
.home, .near-miss, .muted { --tone: var(--soft) }
* { --tint: color-mix(in srgb, var(--tone) 10%, var(--card)) }`;

const BASICS = `
* { box-sizing: border-box; margin: 0 }
[hidden] { display: none !important }
body { display: flex; flex-direction: column; height: 100dvh; background: var(--page); color: var(--ink);
  font: 14px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere }
a { color: var(--blue) }
code, kbd { font: 12.5px/1.5 var(--mono) }
small { display: block; color: var(--soft); font-size: 11.5px; font-weight: 400 }
h3 { margin-bottom: 8px; font-size: 13px; font-weight: 650 }
h3 small { display: inline; margin-left: 6px }
button, input { padding: 5px 10px; border: 1px solid var(--rule); border-radius: 6px; background: var(--card); color: inherit; font: inherit }
button, label, summary { cursor: pointer; white-space: nowrap }
button:hover { border-color: var(--tone) }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -2px }
table { width: 100%; border-collapse: collapse }
th, td { padding: 7px 8px; text-align: left; vertical-align: top }
th { color: var(--soft); font-size: 11.5px; font-weight: 500; overflow-wrap: normal }
tr + tr, thead + tbody { border-top: 1px solid var(--rule) }
.chip { padding: 1px 8px; border-radius: 10px; background: color-mix(in srgb, var(--tone) 12%, var(--card)); color: var(--tone);
  font-size: 12px; font-weight: 550; text-decoration: none; white-space: nowrap }
.chip.draft { outline: 1px dashed }
dialog { margin: auto; padding: 20px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card); color: inherit }
dialog p { margin: 12px 0; color: var(--soft) }`;

const FRAME = `
header { display: flex; align-items: center; gap: 0 8px; padding: 0 16px; border-bottom: 1px solid var(--rule); background: var(--card) }
h1 { display: flex; align-items: center; gap: 8px; margin-right: 20px; font-size: 17px; letter-spacing: -.02em; white-space: nowrap }
h1 path { fill: none; stroke: var(--soft); stroke-width: 1.6 }
h1 circle, .chart rect, .meter rect, .track circle { fill: var(--tone) }
header > p { flex: 1; margin-right: 8px; color: var(--soft); font-size: 13px; text-align: right }
header button { width: 32px; padding: 3px 0 }
nav { display: flex; overflow-x: auto }
nav a { padding: 14px 12px 12px; border-bottom: 2px solid transparent; color: var(--soft); font-weight: 550; text-decoration: none; white-space: nowrap }
nav a[aria-current] { border-color: var(--blue); color: var(--ink) }
nav b { margin-left: 3px; padding: 1px 7px; border-radius: 10px; background: var(--tint); color: var(--tone); font-size: 12px }
.banner { padding: 8px 16px; border-bottom: 1px solid var(--rule); background: var(--tint); color: var(--tone); font-weight: 550; text-decoration: none }
main { flex: 1; min-height: 0 }
#desk { display: flex }
#queue { display: flex; flex: none; flex-direction: column; width: 350px; border-right: 1px solid var(--rule); background: var(--card) }
#controls { display: flex; flex-wrap: wrap; gap: 8px 16px; padding: 12px; border-bottom: 1px solid var(--rule); color: var(--soft); font-size: 13px }
#search { width: 100% }
#controls label { display: flex; align-items: center; gap: 6px }
.list { overflow-y: auto }
.row { display: grid; grid-template-columns: auto 1fr; gap: 4px 10px; padding: 10px 12px; border-bottom: 1px solid var(--rule);
  color: inherit; text-decoration: none; content-visibility: auto; contain-intrinsic-size: auto 64px }
.row:hover { background: var(--page) }
.row[aria-current] { background: color-mix(in srgb, var(--blue) 9%, var(--card)); box-shadow: inset 3px 0 var(--blue) }
.score { grid-row: span 2; align-self: start; min-width: 46px; padding: 2px 5px; border-radius: 6px; background: var(--tint); color: var(--tone);
  font-size: 13px; font-weight: 650; font-variant-numeric: tabular-nums; text-align: center }
.title { display: -webkit-box; overflow: hidden; font-size: 13.5px; line-height: 1.4; -webkit-box-orient: vertical; -webkit-line-clamp: 2 }
.about { display: flex; align-items: center; justify-content: space-between; gap: 6px; color: var(--soft); font-size: 12px }
.about .unreviewed, .bare #queue, #back { display: none }
.more { padding: 12px; color: var(--soft) }
.empty { margin-top: 22vh; color: var(--soft); font-size: 18px; text-align: center }
#reader { display: flex; flex: 1; flex-direction: column; min-width: 0 }`;

const STORY = `
#story { flex: 1; padding: 20px 24px; overflow-y: auto; outline: 0 }
#story > * + * { margin-top: 16px }
h2 { font-size: 20px; font-weight: 650; letter-spacing: -.01em; line-height: 1.3 }
#story > .facts { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 8px; margin-top: 8px; color: var(--soft); font-size: 13px }
figure, #story section, .card { padding: 14px 16px; border: 1px solid var(--rule); border-radius: 10px; background: var(--card) }
.notes { padding: 8px 14px; border-left: 3px solid var(--blue); border-radius: 0 8px 8px 0; background: var(--card); list-style: none }
.pair { display: flex; flex-wrap: wrap; gap: 16px }
.pair section { flex: 1 1 250px }
.pair section:first-child { flex: 3 1 480px }
.reasons, .advice { padding-left: 18px }
.reasons li + li, .advice li + li, details, details ul { margin-top: 6px }
.advice.best { padding: 0; list-style: none }
summary { color: var(--soft); font-size: 13px }
.command { display: flex; align-items: center; gap: 10px; margin-top: 6px }
.command > :first-child { flex: none; min-width: 104px; color: var(--soft); font-size: 13px }
.command code { flex: 1; padding: 5px 9px; border-radius: 6px; background: var(--page) }
.command button { padding: 3px 10px; font-size: 13px }
.timeline .time, .timeline .seen { font-size: 13px; font-variant-numeric: tabular-nums; white-space: nowrap }
.timeline .seen { color: var(--soft) }
.timeline .seen.new { color: var(--ink); font-weight: 600 }
.timeline .who { min-width: 116px }
.timeline .who * { color: var(--tone) }
.track svg { width: 110px }
.track rect { fill: var(--rule) }
#verdict { padding: 10px 24px; border-top: 1px solid var(--rule); background: var(--card) }
#classes { display: flex; flex-wrap: wrap; gap: 6px }
#classes kbd { margin-right: 7px; color: var(--tone); font-weight: 700 }
#classes [aria-pressed=true] { border-color: var(--tone); background: var(--tone); color: var(--card) }
#classes [aria-pressed=true] kbd { color: inherit }
#reason { flex: 1; min-width: 140px }
#save { color: var(--blue); font-weight: 550 }`;

const PATH = `
.drawing { overflow-x: auto }
.hint { position: sticky; left: 0; text-align: right }
.graph { display: block; margin: 0 auto; font: 12px var(--mono) }
.graph.fitted { max-width: 100% }
.graph .line { fill: none; stroke: var(--tone); stroke-width: 1.8 }
.graph .new .line { stroke-dasharray: 5 3.5 }
.graph .head, .graph .badge, .graph .account { fill: var(--tone) }
.graph .account { font-weight: 600 }
.graph .number { fill: var(--card); font-size: 10px; font-weight: 700; text-anchor: middle }
.graph .host rect { fill: var(--tint); stroke: var(--tone); stroke-width: 1.2 }
.graph .host text { fill: var(--ink); text-anchor: middle }
span.badge { display: inline-grid; place-items: center; width: 22px; height: 22px; background: var(--tone); color: var(--card);
  font: 700 10.5px var(--mono); white-space: nowrap; clip-path: circle(43%) }
span.diamond { width: 28px; height: 28px; margin: -3px; clip-path: polygon(50% 0, 100% 50%, 50% 100%, 0 50%) }
.outline { display: none; overflow-x: auto; font: 12.5px var(--mono) }
.stop { width: fit-content; padding: 4px 10px; border: 1px solid var(--tone); border-radius: 7px; background: var(--tint) }
.step { margin-left: 14px; padding: 7px 0 7px 8px; border-left: 2px solid var(--tone); color: var(--tone); font-weight: 600 }
.step.new { border-left-style: dashed }
.branch { position: relative; min-width: 200px; margin-left: 14px; border-left: 2px solid var(--rule) }
.branch > .step:first-child { margin: 0; padding: 10px 0 3px 20px; border: 0 }
.branch > .step:first-child::before { position: absolute; top: 20px; left: 0; width: 18px; border-top: 2px solid; content: '' }
.branch > .step.new:first-child::before { border-top-style: dashed }
.branch > :not(:first-child) { translate: 20px }
figcaption { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 8px 20px; margin-top: 10px; padding-top: 10px; border-top: 1px solid var(--rule) }
.usual, .legend { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 6px; color: var(--soft); font-size: 12px }
.usual code { padding: 0 6px; border: 1px solid var(--rule); border-radius: 5px; font-size: 11.5px }
.legend { gap: 4px 14px }
.legend span::before { display: inline-block; margin-right: 6px; vertical-align: middle; content: '' }
.key-seen::before, .key-new::before { width: 20px; border-top: 2px solid }
.key-new::before { border-top-style: dashed }
.key::before, .key-switch::before { width: 9px; height: 9px; background: var(--tone) }
.key-switch::before { rotate: 45deg }`;

const HEALTH = `
#health-page { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, max(480px, 40%)), 1fr)); grid-auto-rows: max-content; gap: 16px; padding: 20px 24px; overflow-y: auto }
.card:has(.remarks) { grid-column: 1 / -1 }
.remarks { padding: 0; list-style: none }
.remarks li { margin-top: 6px; padding-left: 10px; border-left: 3px solid var(--tone) }
.chart { display: block; width: 100%; border-bottom: 1px solid var(--rule) }
.axis { display: flex; justify-content: space-between; margin: 2px 0 6px; color: var(--soft); font-size: 11.5px }
.count { font-variant-numeric: tabular-nums; text-align: right; white-space: nowrap }
.meter { width: min(160px, 18vw) }`;

const PHONE = `
@media (max-width: 899px) {
  header { flex-wrap: wrap; padding: 8px 12px 0 }
  h1 { margin: 0 }
  header > p span, #verdict:has(#pending[hidden]) #reason { display: none }
  .reading #back { display: block; padding: 10px 12px 0; text-decoration: none }
  nav { order: 1; flex-wrap: wrap; width: 100% }
  nav a { padding: 8px 7px 6px; font-size: 13px }
  #help, #classes kbd, .reading #queue, body:not(.reading) #desk:not(.bare) #reader, .roomy, .timeline thead, .track { display: none }
  #queue { width: 100%; border: 0 }
  #story, #verdict, #health-page { padding: 12px }
  #classes button { flex: 1 1 30% }
  h2 { font-size: 17px }
  .outline { display: block }
  .graph.fitted { max-width: none }
  .timeline tr { display: grid; grid-template-columns: 30px 1fr auto; padding: 6px 0 }
  .timeline td { grid-column: 2 / 4; padding: 0 }
  .timeline td:first-child { grid-area: 1 / 1 / 4 / 2 }
  .timeline .time small, .timeline .who small { display: inline; margin-left: 8px }
  .command { flex-wrap: wrap; gap: 2px 8px }
  .command > span:first-child { width: 100% }
}`;

export const STYLES = [COLOURS, BASICS, FRAME, STORY, PATH, HEALTH, PHONE].join('');
