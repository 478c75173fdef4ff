// Words and small parts that the overview and the job's panel share.
import {h} from './dom.js';

export const number = value => value.toLocaleString('en');
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
export const percent = (part, whole) => `${100 * part / (whole || 1)}%`;
export const moment = millis => new Date(millis).toLocaleString();
export const hasEnded = job => job.state !== 'waiting' && job.state !== 'running';
export const sentence = clause => clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.?…]$/.test(clause) ? '' : '.');
export const badge = state => h(`span.badge.${state}`, state);
export const meter = (part, whole) => h('span.meter', h('span', {style: `width: ${percent(part, whole)}`}));

export function duration(millis) {
  const seconds = Math.max(0, millis) / 1000;
  const pair = (whole, large, small, per) =>
    `${Math.floor(whole / per)} ${large}` + (whole % per ? ` ${whole % per} ${small}` : '');
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 10) return `${+seconds.toFixed(1)} s`;
  if (seconds < 60) return `${Math.floor(seconds)} s`;
  if (seconds < 3600) return pair(Math.floor(seconds), 'min', 's', 60);
  return pair(Math.floor(seconds / 60), 'h', 'min', 60);
}

/** A time since something, in its largest unit alone. */
export const age = millis => millis < 1000 ? '0 s' : duration(millis).replace(/^(\d+)(\.\d)? (\w+).*/, '$1 $3');

const CAUSES = ['crashed', 'lost', 'untaken', 'hedged'];
export const retries = tally => CAUSES.reduce((sum, cause) => sum + tally[cause], 0);
export const causes = tally =>
  CAUSES.filter(cause => tally[cause]).map(cause => `${number(tally[cause])} ${cause}`).join(', ');
export const hitRate = ({hits, misses}) => hits + misses ? `${Math.floor(100 * hits / (hits + misses))}%` : '–';

/** A link to this page with some of its settings changed: `job`, `zoom`, `state`, `submitter` or `search`. */
export function link(changes) {
  const settings = {...Object.fromEntries(new URLSearchParams(location.hash.slice(1))), ...changes};
  return '#' + new URLSearchParams(Object.entries(settings).filter(([, value]) => value));
}
