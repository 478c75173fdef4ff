// Asks the service for news every second. What the user has chosen lives in the address, so it can be shared.
import {render} from './dom.js';
import {link} from './format.js';
import {missing, panel} from './job.js';
import * as overview from './overview.js';

const INTERVAL_MILLIS = 1000;
const PATIENCE_MILLIS = 15000;
const element = id => document.getElementById(id);
const main = document.querySelector('main');
const setting = name => new URLSearchParams(location.hash.slice(1)).get(name) ?? '';

let round = 0;
let timer;
let shownJob = '';

async function ask(path) {
  const token = sessionStorage.getItem('token');
  const answer = await fetch(path, {
    headers: token ? {Authorization: `Bearer ${token}`} : {},
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  });
  return answer.ok ? {data: await answer.json()} : {status: answer.status, reason: await answer.text()};
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++round;
  const job = setting('job');
  const answers = await Promise.all([
    ask(`api/overview?${new URLSearchParams({state: setting('state'), search: setting('search')})}`),
    job && ask(`api/jobs/${encodeURIComponent(job)}`),
  ]).catch(() => [{reason: 'The service does not answer. This is what it last said.'}]);
  if (mine !== round) return;
  if (!document.hidden && answers[0].status !== 401) timer = setTimeout(refresh, INTERVAL_MILLIS);
  show(job, ...answers);
}

function show(job, {data, status, reason}, detail) {
  const locked = status === 401;
  const problem = locked ? '' : data?.problem ?? reason;
  element('login').hidden = !locked;
  element('refused').hidden = !sessionStorage.getItem('token');
  element('problem').hidden = !problem;
  element('problem').textContent = problem;
  element('pulse').textContent = element('pulse').className = locked ? 'locked' : problem ? 'stale' : 'live';
  if (locked) {
    main.hidden = true;
    element('token').focus();
  }
  if (!data) return;

  main.hidden = false;
  document.title = `Convoy: ${data.counts.running ?? 0} running, ${data.counts.queued ?? 0} queued`;
  render(element('cluster'), data.cluster);
  render(element('figures'), overview.figures(data));
  render(element('states'), overview.states(data, setting('state')));
  render(element('jobs'), overview.jobs(data, job));
  render(element('queue'), overview.queue(data));
  render(element('workers'), overview.workers(data));
  element('job').hidden = !job;
  render(element('job'), job && (detail.data ? panel(detail.data) : missing(detail.reason)));
  if (job && job !== shownJob) element('job').scrollIntoView({block: 'nearest'});
  shownJob = job;
}

function followAddress() {
  element('search').value = setting('search');
  refresh();
}

element('login').addEventListener('submit', event => {
  event.preventDefault();
  sessionStorage.setItem('token', element('token').value.trim());
  refresh();
});
element('search').addEventListener('input', event => {
  history.replaceState(null, '', link({search: event.target.value}));
  refresh();
});
element('jobs').addEventListener('click', event => {
  if (!event.target.closest('a') && getSelection().isCollapsed) event.target.closest('tr')?.querySelector('a')?.click();
});
addEventListener('keydown', event => {
  if (event.key === 'Escape' && setting('job')) location.hash = link({job: ''});
});
addEventListener('hashchange', followAddress);
document.addEventListener('visibilitychange', refresh);
followAddress();
