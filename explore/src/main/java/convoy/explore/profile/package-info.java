/** Where a run spent its cycles, by function, caller, line and loop: as text, for callgrind's tools and as a page. */
package convoy.explore.profile;
