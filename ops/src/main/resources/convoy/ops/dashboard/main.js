// Shows what the feeds bring. What the user has chosen lives in the address, so it can be shared.
import {render} from './dom.js';
import {Feed, token} from './feed.js';
import {link, moment, sentence} from './format.js';
import {missing, panel, pending} from './job.js';
import * as overview from './overview.js';

const element = id => document.getElementById(id);
const main = document.querySelector('main');
const setting = name => new URLSearchParams(location.hash.slice(1)).get(name) ?? '';

// Two feeds, so that a job whose result is slow to fetch does not hold up the rest.
const cluster = new Feed(showCluster);
const detail = new Feed(showJob);

/** The last overview that had the jobs. A service that has just started has none, and this stays until it has. */
let known;
let chosenJob = '';

function showCluster() {
  const {data, failure} = cluster;
  const locked = failure?.status === 401;
  if (locked) {
    known = undefined;
    [cluster, detail].forEach(feed => feed.clear());
  } else if (data?.knowsJobs) {
    known = {...data, workers: data.workers ?? known?.workers};
  }
  const outdated = Boolean(known && (failure || !data.knowsJobs));
  const doubts = locked ? [] : failure ? [failure.reason || 'The service does not answer.'] : data.problem.split('\n').filter(Boolean).map(sentence);
  if (outdated) doubts.push(`${doubts.pop() ?? ''} The page shows the cluster as of ${moment(known.now)}.`);
  const problems = failure ? [] : data.problems;
  const stalled = problems.some(problem => problem.stopsWork);
  const pulse = locked ? 'locked' : stalled ? 'stalled' : doubts.length ? 'stale' : 'live';

  element('pulse').textContent = element('pulse').className = pulse;
  render(element('warnings'), overview.warnings(doubts, problems));
  render(element('risks'), overview.risks(problems));
  render(element('cluster'), !locked && data?.cluster);
  document.title = known && pulse === 'live'
    ? `Convoy: ${known.counts.running ?? 0} running, ${known.counts.waiting ?? 0} waiting`
    : `Convoy: ${pulse}`;
  showLogin(locked);
  main.hidden = !known;
  main.classList.toggle('outdated', outdated);
  if (!known) return;

  render(element('figures'), overview.figures(known));
  render(element('states'), overview.states(known, setting('state')));
  render(element('submitter'), overview.submitters(known, setting('submitter')));
  if (element('submitter').value !== setting('submitter')) element('submitter').value = setting('submitter');
  render(element('queue'), overview.queue(known));
  render(element('workers'), overview.workers(known));
  showList();
  if (!detail.data) showJob();
}

function showLogin(locked) {
  element('login').hidden = !locked;
  element('refused').hidden = element('forget').hidden = !token.get();
  if (locked) element('token').focus();
  else element('token').value = '';
}

function showList() {
  if (known) render(element('jobs'), overview.jobs(known, chosenJob));
}

function showJob() {
  const {data, failure} = detail;
  const reason = failure ? failure.reason || 'The service does not answer.' : 'Loading…';
  element('job').hidden = !chosenJob;
  element('job').classList.toggle('outdated', Boolean(data && failure && !main.classList.contains('outdated')));
  render(element('job'), chosenJob && (failure?.status === 404 ? missing(reason)
    : data ? panel(data, setting('zoom') === 'tasks')
    : pending(chosenJob, known?.jobs.find(job => job.id === chosenJob), reason)));
}

function ask() {
  const filter = ['state', 'submitter', 'search'].map(name => [name, setting(name)]);
  cluster.follow(`api/overview?${new URLSearchParams(filter)}`);
  detail.follow(chosenJob && `api/jobs/${encodeURIComponent(chosenJob)}`);
}

function followAddress() {
  element('search').value = setting('search');
  if (setting('job') !== chosenJob) choose(setting('job'));
  else showJob();
  ask();
}

/** The panel changes at once, whether or not the service answers. */
function choose(job) {
  if (!job && element('job').contains(document.activeElement)) element('jobs').querySelector('.chosen a')?.focus();
  chosenJob = job;
  detail.clear();
  showList();
  showJob();
  if (job) element('job').scrollIntoView({block: 'nearest'});
}

element('login').addEventListener('submit', event => {
  event.preventDefault();
  token.set(element('token').value.trim());
  ask();
});
element('forget').addEventListener('click', () => {
  token.forget();
  ask();
});
element('search').addEventListener('input', event => {
  history.replaceState(null, '', link({search: event.target.value}));
  ask();
});
element('submitter').addEventListener('change', event => location.hash = link({submitter: event.target.value}));
element('jobs').addEventListener('click', event => {
  if (!event.target.closest('a') && getSelection().isCollapsed) event.target.closest('tr')?.querySelector('a')?.click();
});
addEventListener('keydown', event => {
  if (event.key === 'Escape' && chosenJob) location.hash = link({job: ''});
});
addEventListener('hashchange', followAddress);
// Another tab has given the token, or forgotten it.
addEventListener('storage', ask);
document.addEventListener('visibilitychange', ask);
new ResizeObserver(() => document.documentElement.style.setProperty('--top', `${element('top').offsetHeight}px`))
    .observe(element('top'));
followAddress();
