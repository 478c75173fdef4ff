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
const TICK_STEPS = [10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5];
const MAX_TICKS = 9;
const MAX_LISTED_RETRIES = 50;
const close = () => h('a.close', {href: link({job: ''}), title: 'Close (Escape)', 'aria-label': 'Close'}, '×');

export const missing = reason => h('div.heading', h('h2', reason), close());

export function panel(detail) {
  const {job} = detail;
  return [
    h('div.heading', badge(job.state), h('h2', {title: job.name}, job.name), h('code.quiet', job.id), close()),
    h('div.body',
        h('dl', facts(detail).filter(([, value]) => value).map(([name, value]) => h('div', h('dt', name), h('dd', value)))),
        !hasEnded(job) && job.note && h('p.warn', `Waiting: ${job.note}`),
        diagnostics(detail),
        timeline(detail),
        setbacks(detail)),
  ];
}

function facts({job, starts, statistics, now}) {
  const end = hasEnded(job) ? job.updated : now;
  return [
    ['Submitter', job.submitter],
    ['Priority', String(job.priority)],
    ['Submitted', moment(job.submitted)],
    ['Waited', duration((starts[0] ?? end) - job.submitted)],
    ['Ran', starts.length > 0 && duration(end - starts[0])],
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

function timeline({job, starts, spans, now}) {
  if (!spans.length) {
    const allCached = job.state === 'succeeded' && job.tally.hits > 0 && !job.tally.misses;
    return h('p.quiet', allCached ? 'Every task came from the cache.' : 'No worker has had a task of this job.');
  }
  const attempts = spans
      .map(span => ({...span, endMillis: span.outcome === 'running' ? Math.max(now, span.startMillis) : span.endMillis}))
      .sort((a, b) => a.startMillis - b.startMillis);
  const from = Math.min(starts[0], attempts[0].startMillis);
  const length = attempts.reduce((last, span) => Math.max(last, span.endMillis), hasEnded(job) ? job.updated : now) - from;
  const at = millis => `left: ${percent(millis - from, length)}`;
  const step = TICK_STEPS.find(step => length / step <= MAX_TICKS) ?? length / MAX_TICKS;
  const ticks = Array.from({length: Math.ceil(0.96 * length / step)}, (_, tick) => tick * step);
  const bar = span => h(`span.bar.${span.outcome}`, {
    style: `${at(span.startMillis)}; width: ${percent(span.endMillis - span.startMillis, length)}`,
    title: `${span.label}\n${describe(span)}`,
  }, span.endMillis - span.startMillis > length / 40 && h('span', span.label));
  const workers = [...new Set(attempts.map(span => span.worker))].sort();
  return [
    h('div.line', h('h3', 'Tasks by worker'), h('div.legend', Object.entries(OUTCOMES)
        .filter(([outcome]) => attempts.some(span => span.outcome === outcome))
        .map(([outcome, words]) => h('span', h(`i.bar.${outcome}`), words)),
        starts.length > 1 && h('span', h('i.restart'), 'started again'))),
    h('div.timeline', h('div.lanes',
        h('div.grid', ticks.map(tick => h('i', {style: at(from + tick)})),
            starts.slice(1).map(start => h('i.restart', {style: at(start), title: 'The job was started again'}))),
        h('div.lane.axis', h('div'), h('div.track', ticks.map(tick => h('span', {style: at(from + tick)}, tick ? duration(tick) : '0')))),
        workers.map(worker => {
          const rows = pack(attempts.filter(span => span.worker === worker));
          return h(rows.length > 8 ? 'div.lane.dense' : 'div.lane',
              h('div', {title: worker}, worker || 'no worker'),
              h('div', rows.map(row => h('div.track', row.map(bar)))));
        }))),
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
