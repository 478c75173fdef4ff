// The figures, the list of jobs, the queue and the workers.
import {h} from './dom.js';
import {age, badge, causes, duration, hasEnded, hitRate, link, meter, moment, number, percent, plural, retries} from './format.js';

const STATES = ['queued', 'running', 'succeeded', 'failed', 'cancelled'];
const MAX_DRAWN_SLOTS = 64;
const sum = values => values.reduce((total, value) => total + value, 0);
const empty = (headline, ...advice) => h('div.empty', h('strong', headline), advice);

export function figures({counts, tally, workers, history, queue, now}) {
  const figure = (name, value, ...detail) => h('div.card.figure', h('h2', name), h('strong', value), h('div.quiet', detail));
  const slots = sum(workers.map(worker => worker.slots));
  const busy = sum(workers.map(worker => Math.min(worker.slots, worker.tasks.length)));
  const oldest = Math.min(...queue.map(line => line.oldest));
  const [succeeded, failed] = ['succeeded', 'failed'].map(state => sum(history.map(minute => minute[state])));
  return [
    figure('Queued', number(counts.queued ?? 0),
        queue.length ? `${number(counts.running ?? 0)} running, oldest ${age(now - oldest)}` : 'nothing is waiting'),
    figure('Busy slots', [number(busy), h('small', ` of ${number(slots)}`)], slots ? meter(busy, slots) : 'no worker'),
    figure(`Done in ${history.length} min`,
        [number(succeeded), failed > 0 && h('small.bad', ` and ${number(failed)} failed`)], bars(history)),
    figure('Cache hit rate', hitRate(tally), `${number(tally.hits)} of ${plural(tally.hits + tally.misses, 'look-up')}`),
    figure('Retries', number(retries(tally)), causes(tally) || 'no task was tried twice'),
  ];
}

function bars(history) {
  const most = Math.max(...history.map(minute => minute.succeeded + minute.failed));
  return h('div.bars', history.map((minute, index) => h('div',
      {title: `${history.length - 1 - index} min ago: ${minute.succeeded} succeeded, ${minute.failed} failed`},
      ['failed', 'succeeded'].map(state => h(`span.${state}`, {style: `height: ${percent(minute[state], most)}`})))));
}

export function states({counts}, chosen) {
  const choice = (state, count) => h('a', {href: link({state}), 'aria-current': state === chosen},
      state || 'all', ' ', h(state === 'failed' && count ? 'span.bad' : 'span.quiet', number(count)));
  return [choice('', sum(Object.values(counts))), STATES.map(state => choice(state, counts[state] ?? 0))];
}

export function jobs({jobs, matching, counts, cluster, problem, now}, chosen) {
  if (problem && !jobs.length) return empty('No jobs are known');
  if (!Object.keys(counts).length) {
    return empty('No jobs yet', 'They appear here as soon as they are submitted:',
        h('code', `convoy cc --cluster ${cluster.replace(', namespace', ' --namespace')} -a machine.adf *.c`));
  }
  if (!jobs.length) return empty('No job matches', h('a', {href: link({state: '', search: ''})}, 'Show all jobs'));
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
  return h(chosen ? 'tr.chosen' : 'tr',
      h('td', badge(job.state)),
      h('td', {title: job.name}, h('a', {href: link({job: job.id})}, job.name || job.id)),
      h('td', {title: job.submitter}, job.submitter, job.priority !== 0 && priority(job.priority)),
      h(job.state === 'failed' ? 'td.bad' : 'td.quiet', {title: job.note}, job.note || progress(job)),
      h('td.number', hitRate(job.tally)),
      h(retried ? 'td.number.warn' : 'td.number.quiet', {title: causes(job.tally)}, retried || '–'),
      h('td.number', hasEnded(job) ? duration(job.updated - job.submitted) : age(now - job.submitted)),
      h('td.number.quiet', {title: moment(job.submitted)}, `${age(now - job.submitted)} ago`));
}

const priority = value => h('span.tag', {title: 'Priority'}, value > 0 ? `+${value}` : value);

function progress({step, done, total, state, tally}) {
  if (total) return [meter(done, total), ` ${step} ${done}/${total}`];
  return state === 'succeeded' ? plural(tally.hits + tally.misses, 'task') : step;
}

export function queue({queue, now}) {
  if (!queue.length) return empty('The queue is empty');
  return h('table.queue',
      h('thead', h('tr', h('th', 'Submitter'), ['Running', 'Queued', 'Oldest'].map(name => h('th.number', name)))),
      h('tbody', queue.map(line => h('tr',
          h('td', {title: line.submitter}, h('a', {href: link({search: line.submitter})}, line.submitter),
              line.priority !== 0 && priority(line.priority)),
          [number(line.running), number(line.queued), age(now - line.oldest)].map(text => h('td.number', text))))));
}

export function workers({workers, problem}) {
  if (problem && !workers.length) return empty('No workers are known');
  if (!workers.length) return empty('No worker is running', 'Jobs wait until one is started with', h('code', 'convoy worker'));
  return workers.map(worker => h('div.worker',
      h('div.line', h('strong', {title: worker.id}, worker.id), h('span.quiet', `${number(worker.memory)} MiB a slot`)),
      h('div.line', slotsOf(worker), h('span.quiet', `${Math.min(worker.tasks.length, worker.slots)} of ${worker.slots} busy`)),
      !worker.usable && h('div.warn', `Build ${worker.build} is not this coordinator's`)));
}

function slotsOf({slots, tasks}) {
  if (slots > MAX_DRAWN_SLOTS) return meter(tasks.length, slots);
  return h('span.slots', Array.from({length: slots},
      (_, slot) => h(slot < tasks.length ? 'span.running' : 'span', {title: tasks[slot] ?? 'idle'})));
}
