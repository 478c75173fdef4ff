package convoy.common.job;

import convoy.common.operation.OperationSet;

/** A machine as it travels with a job: the ADF file's bytes and the user's own operations. */
public record MachineFiles(String name, byte[] adf, OperationSet operations) {}
