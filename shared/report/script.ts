/** Runs in the browser. It moves between what the page already holds, and never turns text into markup. */
export const SCRIPT = String.raw`
const $ = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const wide = matchMedia('(min-width: 900px)');
const rowById = new Map(all('.row').map((row) => [row.dataset.id, row]));
/** Verdicts that were chosen here. The page cannot reach the store, so they leave as a command or a file. */
const chosen = new Map();
let list;
let current;

const visibleRows = () => all('.row:not([hidden])', list);

/** The address names a section or an alert, so a link can point at either. */
function route() {
  const name = location.hash.slice(1) || 'alerts';
  const row = rowById.get(name);
  list = row?.closest('.list') ?? document.getElementById('list-' + name) ?? $('#list-alerts');
  const section = name === 'health' ? name : list.id.slice('list-'.length);
  for (const tab of all('nav a')) tab.ariaCurrent = tab.hash === '#' + section ? 'page' : null;
  for (const each of all('.list')) each.hidden = each !== list;
  $('#back').hash = section;
  $('#desk').hidden = name === 'health';
  $('#health-page').hidden = name !== 'health';
  document.body.classList.toggle('reading', row !== undefined);
  $('#desk').classList.toggle('bare', !$('.row', list));
  open(row ?? (wide.matches ? visibleRows()[0] : undefined));
}

function open(row) {
  if (current) current.ariaCurrent = null;
  current = row;
  $('#verdict').hidden = !row;
  if (!row) {
    const text = $('.row', list) ? 'Nothing matches the filter.' : list.dataset.empty;
    $('#story').replaceChildren(Object.assign(document.createElement('p'), { className: 'empty', textContent: text }));
    return;
  }
  row.ariaCurrent = 'true';
  row.scrollIntoView({ block: 'nearest' });
  $('#story').replaceChildren(document.getElementById('story-' + row.dataset.id).content.cloneNode(true));
  $('#story').scrollTop = 0;
  $('#reason').value = chosen.get(row.dataset.id)?.reason ?? '';
  showChoice();
}

function filter() {
  const words = $('#search').value.toLowerCase().split(/\s+/);
  for (const row of rowById.values()) {
    const text = (row.dataset.names + ' ' + row.textContent).toLowerCase();
    const reviewed = row.dataset.status !== 'unreviewed';
    row.hidden = ($('#open').checked && reviewed) || !words.every((word) => text.includes(word));
  }
  if (wide.matches && (!current || current.hidden)) open(visibleRows()[0]);
}

function sort() {
  const rows = [...rowById.values()];
  if ($('#worst').checked) rows.sort((a, b) => b.dataset.score - a.dataset.score);
  for (const row of rows) row.parentNode.append(row);
  if (wide.matches) open(visibleRows()[0]);
}

/** Choosing the same class again takes the choice back. */
function choose(verdict) {
  if (!current) return;
  const { id, status } = current.dataset;
  if (chosen.get(id)?.verdict === verdict) chosen.delete(id);
  else chosen.set(id, { verdict, reason: $('#reason').value });
  const chip = $('.status', current);
  chip.className = 'chip status ' + (chosen.has(id) ? verdict + ' draft' : status);
  chip.textContent = chosen.has(id) ? verdict + ', not recorded' : status;
  showChoice();
}

function showChoice() {
  const choice = chosen.get(current.dataset.id);
  for (const button of all('#classes button')) button.ariaPressed = String(button.value === choice?.verdict);
  $('#pending').hidden = chosen.size === 0;
  $('#one').hidden = !choice;
  $('#many').hidden = Boolean(choice) && chosen.size === 1;
  $('#save').textContent = 'Save ' + chosen.size + ' as CSV';
  if (!choice) return;
  choice.reason = $('#reason').value;
  const reason = choice.reason && " --reason '" + choice.reason.replaceAll("'", "'\\''") + "'";
  $('#one code').textContent = current.dataset.command.replace('CLASS', choice.verdict) + reason;
}

function save() {
  if (chosen.size === 0) return;
  const cell = (text) => '"' + text.replace(/^[=+@-]/, ' $&').replaceAll('"', '""') + '"';
  const lines = [...chosen].map(([id, { verdict, reason }]) => [id, verdict, cell(reason)].join(',') + '\n');
  const href = URL.createObjectURL(new Blob(['alert,verdict,reason\n', ...lines], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'verdicts.csv' }).click();
}

/** Where the browser withholds the clipboard, the command is left selected. */
async function copy(button) {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  await navigator.clipboard.writeText(code.textContent);
  button.textContent = 'Copied';
  setTimeout(() => (button.textContent = 'Copy'), 1200);
}

function step(items, from, by) {
  const next = items[items.indexOf(from) + by];
  if (!next) return;
  location.replace(next.hash);
  // The event comes later, and the next key must not act on the alert that was just left.
  route();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
}

const keys = new Map([
  ['j', () => step(visibleRows(), current, 1)],
  ['k', () => step(visibleRows(), current, -1)],
  [']', () => step(all('nav a'), $('nav [aria-current]'), 1)],
  ['[', () => step(all('nav a'), $('nav [aria-current]'), -1)],
  ['/', () => $('#search').focus()],
  ['r', () => $('#reason').focus()],
  ['c', () => chosen.has(current?.dataset.id) && copy($('#one .copy'))],
  ['s', save],
  ['t', switchTheme],
  ['?', () => $('#keys').showModal()],
  ...all('#classes button').map((button, at) => [String(at + 1), () => $('#desk').hidden || choose(button.value)]),
]);

addEventListener('keydown', (event) => {
  if (event.metaKey || event.ctrlKey || event.altKey || $('#keys').open) return;
  if (event.target.matches('#search, #reason')) {
    if (event.key === 'Escape' || event.key === 'Enter') event.target.blur();
  } else if (keys.has(event.key)) {
    event.preventDefault();
    keys.get(event.key)();
  }
});
addEventListener('click', ({ target }) => {
  if (target.matches('.copy')) copy(target);
  const button = target.closest('#classes button');
  if (button) choose(button.value);
});
addEventListener('hashchange', route);
$('#search').oninput = $('#open').onchange = filter;
$('#worst').onchange = sort;
$('#reason').oninput = showChoice;
$('#save').onclick = save;
$('#theme').onclick = switchTheme;
$('#help').onclick = keys.get('?');
route();
`;
