/** What a run tells the compiler: how branches are named, counted and stored. */
package convoy.common.profile;
