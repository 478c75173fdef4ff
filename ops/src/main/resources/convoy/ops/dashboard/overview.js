// The warnings, the figures, the list of jobs, the queue and the workers.
import {h} from './dom.js';
import {age, badge, causes, duration, hasEnded, hitRate, link, meter, moment, number, percent, plural, retries, sentence} from './format.js';

const STATES = ['waiting', 'running', 'succeeded', 'failed', 'cancelled'];
const MAX_DRAWN_SLOTS = 64;
const sum = values => values.reduce((total, value) => total + value, 0);
const empty = (headline, ...advice) => h('div.empty', h('strong', headline), advice);

const problemLine = (selector, {cause, remedy}) => h(selector, h('strong', sentence(cause)), ' ', sentence(remedy));

/** `doubts` say why the page may be out of date, and `problems` what is wrong with the cluster. */
export const warnings = (doubts, problems) => [
  doubts.map(doubt => h('p.banner.doubt', doubt)),
  problems.filter(problem => problem.stopsWork).map(problem => problemLine('p.banner.stalled', problem)),
];

/** A cluster may live with these for good, so they scroll away with the page. */
export const risks = problems =>
  problems.filter(problem => !problem.stopsWork).map(problem => problemLine('p.banner.risk', problem));

export function figures({counts, tally, workers, history, queue, now}) {
  const figure = (name, value, ...detail) => h('div.card.figure', h('h2', name), h('strong', value), h('div.quiet', detail));
  const slots = sum((workers ?? []).map(worker => worker.slots));
  const busy = sum((workers ?? []).map(worker => Math.min(worker.slots, worker.tasks.length)));
  const oldest = Math.min(...queue.map(line => line.oldest));
  const [succeeded, failed] = ['succeeded', 'failed'].map(state => sum(history.map(minute => minute[state])));
  return [
    figure('Waiting', number(counts.waiting ?? 0),
        queue.length ? `${number(counts.running ?? 0)} running, oldest ${age(now - oldest)}` : 'no job is unfinished'),
    figure('Workers', workers ? h(workers.length ? 'span' : 'span.bad', number(workers.length)) : '?',
        slots ? [meter(busy, slots), ` ${number(busy)} of ${plural(slots, 'slot')} busy`] : workers ? 'no job can be compiled' : 'not known'),
    figure(`Done in ${history.length} min`,
        [number(succeeded), failed > 0 && h('small.bad', ` and ${number(failed)} failed`)], bars(history)),
    figure('Cache hit rate', hitRate(tally), `${number(tally.hits)} of ${plural(tally.hits + tally.misses, 'task')}`),
    figure('Retries', number(retries(tally)), causes(tally) || 'no task was tried twice'),
  ];
}

function bars(history) {
  const most = Math.max(...history.map(minute => minute.succeeded + minute.failed));
  return h('div.bars', history.map((minute, index) => h('div',
      {title: `${history.length - 1 - index} min ago: ${minute.succeeded} succeeded, ${minute.failed} failed`},
      ['failed', 'succeeded'].map(state => h(`span.${state}`, {style: `height: ${percent(minute[state], most)}`})))));
}

export function states({found}, chosen) {
  const choice = (state, count) => h('a', {href: link({state}), 'aria-current': state === chosen},
      state || 'all', ' ', h(state === 'failed' && count ? 'span.bad' : 'span.quiet', number(count)));
  return [choice('', sum(Object.values(found))), STATES.map(state => choice(state, found[state] ?? 0))];
}

export function submitters({submitters}, chosen) {
  const names = !chosen || submitters.includes(chosen) ? submitters : [chosen, ...submitters];
  return [h('option', {value: ''}, 'All submitters'), names.map(name => h('option', {value: name, 'data-key': name}, name))];
}

export function jobs({jobs, matching, counts, cluster, now}, chosen) {
  if (!Object.keys(counts).length) {
    return empty('No jobs yet', 'A job appears here once its C has compiled on the client and it has reached the cluster:',
        h('code', `convoy cc --cluster ${cluster.replace(', namespace', ' --namespace')} -a machine.adf *.c`));
  }
  if (!jobs.length) return empty('No job matches', h('a', {href: link({state: '', submitter: '', search: ''})}, 'Show all jobs'));
  return [
    h('table.jobs',
        h('thead', h('tr', h('th', 'State'), h('th', 'Job'), h('th', 'Submitter'), h('th', 'Progress'),
            ['Cached', 'Retries', 'Time', 'Submitted'].map(name => h('th.number', name)))),
        h('tbody', jobs.map(job => jobRow(job, job.id === chosen, now)))),
    matching > jobs.length &&
        h('p.more.quiet', `The first ${number(jobs.length)} of ${number(matching)}. Search or filter to see the others.`),
  ];
}

function jobRow(job, chosen, now) {
  const retried = retries(job.tally);
  return h(chosen ? 'tr.chosen' : 'tr', {'data-key': job.id},
      h('td', badge(job.state)),
      h('td', {title: job.name}, h('a', {href: link({job: job.id})}, job.name || job.id)),
      h('td', {title: job.submitter}, job.submitter, job.priority !== 0 && priority(job.priority)),
      h(job.state === 'failed' ? 'td.bad' : 'td.quiet', {title: job.note}, progress(job)),
      h('td.number', hitRate(job.tally)),
      h(retried ? 'td.number.warn' : 'td.number.quiet', {title: causes(job.tally)}, retried || '–'),
      h('td.number', hasEnded(job) ? duration(job.updated - job.submitted) : age(now - job.submitted)),
      h('td.number.quiet', {title: moment(job.submitted)}, `${age(now - job.submitted)} ago`));
}

const priority = value => h('span.tag', {title: 'Priority'}, value > 0 ? `+${value}` : value);

function progress({step, done, total, state, tally, note}) {
  // A job that has had workers goes back and forth between running and waiting, and its progress says more.
  if (note && !(state === 'waiting' && done > tally.hits)) return note;
  if (total) return [meter(done, total), ` ${step} ${done}/${total}`];
  return state === 'succeeded' ? plural(tally.hits + tally.misses, 'task') : step;
}

export function queue({queue, now}) {
  if (!queue.length) return empty('The queue is empty');
  return h('table.queue',
      h('thead', h('tr', h('th', 'Submitter'), ['Running', 'Waiting', 'Oldest'].map(name => h('th.number', name)))),
      h('tbody', queue.map(line => h('tr', {'data-key': `${line.priority} ${line.submitter}`},
          h('td', {title: line.submitter}, h('a', {href: link({submitter: line.submitter, search: ''})}, line.submitter),
              line.priority !== 0 && priority(line.priority)),
          [number(line.running), number(line.waiting), age(now - line.oldest)].map(text => h('td.number', text))))));
}

export function workers({workers}) {
  if (!workers) return empty('ZooKeeper has not listed the workers');
  if (!workers.length) return empty('No worker is running', 'Jobs wait until one is started with', h('code', 'convoy worker'));
  return workers.map(worker => h('div.worker', {'data-key': worker.id},
      h('div.line', h('strong', {title: worker.id}, worker.id), h('span.quiet', `${number(worker.memory)} MiB a slot`)),
      h('div.line', slotsOf(worker), h('span.quiet', `${Math.min(worker.tasks.length, worker.slots)} of ${worker.slots} busy`)),
      !worker.usable && h('div.warn', `Build ${worker.build} is not this coordinator's`)));
}

function slotsOf({slots, tasks}) {
  if (slots > MAX_DRAWN_SLOTS) return meter(tasks.length, slots);
  return h('span.slots', Array.from({length: slots},
      (_, slot) => h(slot < tasks.length ? 'span.running' : 'span', {title: tasks[slot] ?? 'idle'})));
}
