/** Puts the services together with the real compiler, their connections and their monitoring. */
package convoy.ops.service;
