package convoy.common.job;

/** Whose jobs a coordinator or a worker runs. */
public enum Trust {
    /** Those of the user who started the process. Their assembly may read files. */
    OWN_JOBS,
    /** Anyone's, as in a cluster. */
    ANY_JOB
}
