package convoy.ops.compile;

import convoy.common.job.MachineFiles;
public record Execution(String output, long cycles, int instructions) {
    public static Execution of(MachineFiles machine, byte[] tpef, long maxCycles) { return new Execution("",0,0); }
}
