// Asks the service for one thing, again and again, and remembers its last good answer.

const INTERVAL_MILLIS = 1000;
/** An answer that takes longer is still waited for, but the page no longer claims to be current. */
const LATE_MILLIS = 2000;
const PATIENCE_MILLIS = 15000;

/** All tabs of one address share the token. Unlike a cookie, it does not go to the host's other ports. */
export const token = {
  get: () => localStorage.getItem('token'),
  set: value => localStorage.setItem('token', value),
  forget: () => localStorage.removeItem('token'),
};

export class Feed {
  /** The last answer with data, which may be for an earlier path. */
  data;
  /** Unless the latest request gave data: the HTTP `status` and `reason`, or `silent` if no answer came in time. */
  failure;

  #changed;
  #path;
  #request;
  #timer;

  constructor(changed) {
    this.#changed = changed;
  }

  /** Asks at once. An empty path stops the feed. */
  follow(path) {
    this.#path = path;
    this.#ask();
  }

  clear() {
    this.data = this.failure = undefined;
  }

  async #ask() {
    clearTimeout(this.#timer);
    this.#request?.abort();
    if (!this.#path) return;
    const request = this.#request = new AbortController();
    const late = setTimeout(() => request === this.#request && this.#hear({failure: {silent: true}}), LATE_MILLIS);
    const hopeless = setTimeout(() => request.abort(), PATIENCE_MILLIS);
    const path = this.#path;
    const answer = await get(path, request.signal).catch(() => ({failure: {silent: true}}));
    [late, hopeless].forEach(timer => clearTimeout(timer));
    if (request !== this.#request || path !== this.#path) return;
    if (!document.hidden && answer.failure?.status !== 401) this.#timer = setTimeout(() => this.#ask(), INTERVAL_MILLIS);
    this.#hear(answer);
  }

  #hear({data, failure}) {
    this.data = data ?? this.data;
    this.failure = failure;
    this.#changed();
  }
}

async function get(path, signal) {
  const answer = await fetch(path, {headers: token.get() ? {Authorization: `Bearer ${token.get()}`} : {}, signal});
  if (answer.ok) return {data: await answer.json()};
  // A proxy in front answers for a service that is away, and with a page of its own.
  const ours = answer.headers.get('Content-Type')?.startsWith('text/plain');
  return {failure: {status: answer.status, reason: ours ? (await answer.text()).trim() : '', silent: !ours}};
}
