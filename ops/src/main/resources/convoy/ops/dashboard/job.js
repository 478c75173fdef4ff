// The panel of one job: its facts, the timeline of its tasks, and its diagnostics.
import {h} from './dom.js';
import {badge, causes, duration, hasEnded, link, moment, number, percent, plural} from './format.js';

const OUTCOMES = {
  running: 'running',
  finished: 'finished',
  shared: 'shared with another job',
  crashed: 'crashed',
  lost: 'worker lost',
  untaken: 'not taken',
  withdrawn: 'cut off',
};
const ACTIVITIES = {
  queued: {words: 'waiting in the queue', waits: true},
  linking: {words: 'linking'},
  waiting: {words: 'waiting for a worker', waits: true},
  compiling: {words: 'on workers'},
  interrupted: {words: 'interrupted', waits: true},
};
const TICK_STEPS = [10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5];
const MAX_TICKS = 9;
const MAX_LISTED_RETRIES = 50;
const close = () => h('a.close', {href: link({job: ''}), title: 'Close (Escape)', 'aria-label': 'Close'}, '×');

export const missing = reason => h('div.heading', h('h2', reason), close());

const heading = job =>
  h('div.heading', badge(job.state), h('h2', {title: job.name}, job.name), h('code.quiet', job.id), close());

/** Stands for a job whose details have not come. `row` is its line of the list, if it has one. */
export const pending = (id, row, reason) =>
  [row ? heading(row) : missing(id), h('div.body.quiet', reason)];

/** If `zoomed`, the timeline leaves out what came before the first task, which may dwarf the tasks. */
export function panel(detail, zoomed) {
  const {job} = detail;
  return [
    heading(job),
    h('div.body',
        h('dl', facts(detail).filter(([, value]) => value).map(([name, value]) => h('div', h('dt', name), h('dd', value)))),
        // Each part has an element even when it is empty, so that its coming and going leaves the others as they are scrolled.
        [diagnostics, timeline, waiting, setbacks].map(part => h('div', part(detail, zoomed)))),
  ];
}

const waiting = ({job}) => job.state === 'waiting' && h('p.warn', `Waiting: ${job.note}`);

function facts({job, starts, stretches, statistics}) {
  const spent = waits => duration(stretches
      .filter(stretch => Boolean(ACTIVITIES[stretch.activity].waits) === waits)
      .reduce((sum, stretch) => sum + stretch.endMillis - stretch.startMillis, 0));
  return [
    ['Submitter', job.submitter],
    ['Priority', String(job.priority)],
    ['Submitted', moment(job.submitted)],
    ['Waited', spent(true)],
    ['Ran', starts.length > 0 && spent(false)],
    ['Step', job.total ? `${job.step} ${job.done}/${job.total}` : job.step],
    ['Starts', starts.length > 1 && starts.length],
    ['From the cache', starts.length > 0 && `${number(job.tally.hits)} of ${plural(job.tally.hits + job.tally.misses, 'task')}`],
    ['Retries', causes(job.tally)],
    ['CPU time', statistics && duration(1000 * (statistics.link + statistics.split + statistics.codegen + statistics.reassemble))],
  ];
}

function diagnostics({diagnostics, omitted}) {
  return diagnostics.length > 0 && [
    h('h3', 'Diagnostics'),
    h('div.diagnostics', diagnostics.map(({severity, message}) => h(`pre.${severity}`, h('b', severity), message))),
    omitted > 0 && h('p.quiet', `${number(omitted)} more; convoy wait prints them all.`),
  ];
}

function timeline({job, starts, stretches, spans, now}, zoomed) {
  const allCached = job.state === 'succeeded' && job.tally.hits > 0 && !job.tally.misses;
  const remark = !spans.length && hasEnded(job) &&
      h('p.quiet', allCached ? 'Every task came from the cache.' : 'No worker has had a task of this job.');
  if (!stretches.length) return remark;
  const firstTask = stretches.findIndex(stretch => stretch.activity === 'compiling');
  const drawn = zoomed && firstTask > 0 ? stretches.slice(firstTask) : stretches;
  const from = drawn[0].startMillis;
  const attempts = spans
      .map(span => ({...span, endMillis: span.outcome === 'running' ? Math.max(now, span.startMillis) : span.endMillis}))
      .filter(span => span.endMillis >= from)
      .sort((a, b) => a.startMillis - b.startMillis);
  const length = attempts.reduce((last, span) => Math.max(last, span.endMillis), stretches.at(-1).endMillis) - from;
  const at = millis => `left: ${percent(millis - from, length)}`;
  const step = TICK_STEPS.find(step => length / step <= MAX_TICKS) ?? length / MAX_TICKS;
  const ticks = Array.from({length: Math.ceil(0.96 * length / step)}, (_, tick) => tick * step);
  const box = (selector, {startMillis, endMillis}, label, title) => {
    // An attempt that is shared with another job may be older than this one.
    const start = Math.max(from, startMillis);
    return h(selector, {style: `${at(start)}; width: ${percent(endMillis - start, length)}`, title},
        endMillis - start > length / 40 && h('span', label));
  };
  const bar = span => box(`span.bar.${span.outcome}`, span, span.label, `${span.label}\n${describe(span)}`);
  const stretchBar = stretch => {
    const {words} = ACTIVITIES[stretch.activity];
    return box(`span.stretch.${stretch.activity}`, stretch, words, `${words}, ${duration(stretch.endMillis - stretch.startMillis)}`);
  };
  const workers = [...new Set(attempts.map(span => span.worker))].sort();
  return [
    h('div.line', h('h3', 'Timeline', firstTask > 0 &&
        h('a.zoom', {href: link({zoom: zoomed ? '' : 'tasks'})}, zoomed ? 'Show from the submission' : 'Show from the first task')), h('div.legend',
        Object.entries(ACTIVITIES)
            .filter(([activity]) => drawn.some(stretch => stretch.activity === activity))
            .map(([activity, {words}]) => h('span', h(`i.stretch.${activity}`), words)),
        Object.entries(OUTCOMES)
            .filter(([outcome]) => attempts.some(span => span.outcome === outcome))
            .map(([outcome, words]) => h('span', h(`i.bar.${outcome}`), words)),
        starts.length > 1 && h('span', h('i.restart'), 'started again'))),
    h('div.timeline', h('div.lanes',
        h('div.grid', ticks.map(tick => h('i', {style: at(from + tick)})),
            starts.slice(1).filter(start => start >= from).map(start => h('i.restart', {style: at(start), title: 'The job was started again'}))),
        h('div.lane.axis', h('div'), h('div.track', ticks.map(tick => h('span', {style: at(from + tick)}, tick ? duration(tick) : '0')))),
        h('div.lane.whole', h('div', 'The job'), h('div.track', drawn.map(stretchBar))),
        workers.map(worker => {
          const rows = pack(attempts.filter(span => span.worker === worker));
          return h(rows.length > 8 ? 'div.lane.dense' : 'div.lane',
              h('div', {title: worker}, worker || 'no worker'),
              h('div', rows.map(row => h('div.track', row.map(bar)))));
        }))),
    remark,
  ];
}

/** Puts attempts, in order of their starts, into as few rows as keep them apart. */
function pack(attempts) {
  const rows = [];
  for (const span of attempts) {
    const free = rows.find(row => row.at(-1).endMillis <= span.startMillis);
    free ? free.push(span) : rows.push([span]);
  }
  return rows;
}

function describe({outcome, startMillis, endMillis, hedge, note}) {
  const time = outcome === 'running' && !endMillis ? '' : ` after ${duration(endMillis - startMillis)}`;
  return `${hedge ? 'copy of a straggler, ' : ''}${OUTCOMES[outcome]}${time}${note && `: ${note}`}`;
}

function setbacks({spans}) {
  const listed = spans.filter(span => span.hedge || ['crashed', 'lost', 'untaken'].includes(span.outcome));
  return listed.length > 0 && [
    h('h3', listed.length > MAX_LISTED_RETRIES ? `The first ${MAX_LISTED_RETRIES} retries` : 'Retries'),
    h('table.retries', h('tbody', listed.slice(0, MAX_LISTED_RETRIES).map(span =>
        h('tr', h('td.quiet', span.worker || 'no worker'), h('td', span.label), h('td', describe(span)))))),
  ];
}
