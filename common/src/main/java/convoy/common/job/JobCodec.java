package convoy.common.job;

import convoy.common.ContentKey;
import convoy.common.codec.CodecException;
import convoy.common.codec.RecordCodec;
import convoy.common.codec.RecordIds;
import convoy.common.host.Entry;
import convoy.common.host.ProgramInput;
import convoy.common.machine.Guard;
import convoy.common.measure.Outcome;
import convoy.common.operation.Dag;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import convoy.common.profile.BranchSite;
import convoy.common.profile.ExecutionProfile;
import convoy.common.profile.Origin;
import convoy.common.program.Constant;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.ObjectFile;
import convoy.common.program.Terminal;
import convoy.common.sim.Measure;
import convoy.common.sim.Profile;
import convoy.common.store.BlobRef;

/** Encodes the records that the compiler's steps exchange. {@link RecordCodec} says how they may change. */
public final class JobCodec {
    private static final RecordCodec RECORDS = new RecordCodec(1, types());

    private JobCodec() {}

    public static byte[] encode(Object value) {
        return RECORDS.encode(value);
    }

    /** Throws {@link CodecException} unless the bytes are exactly one value of the type. */
    public static <T> T decode(byte[] bytes, Class<T> type) {
        return RECORDS.decode(bytes, type);
    }

    /** The ids are stored in Kafka and in caches: never change or reuse one. */
    private static RecordIds types() {
        return new RecordIds()
                // Jobs and tasks.
                .add(0, ContentKey.class)
                .add(1, BlobRef.class)
                .add(2, CodeOptions.class)
                .required(CodeOptions.class, "disabledPasses", "profile", "training")
                .add(3, Diagnostic.class)
                .add(4, Job.class)
                .required(Job.class, "input")
                .add(5, Job.Module.class)
                .add(6, JobResult.class)
                .add(7, JobResult.Statistics.class)
                .added(JobResult.Statistics.class, "criticalPath")
                .add(8, LinkOptions.class)
                .required(LinkOptions.class, "abiFromObjects")
                .added(LinkOptions.class, "criticalPath")
                .required(LinkOptions.class, "measure")
                .add(9, MachineFiles.class)
                .add(10, CodeModel.class)
                .add(11, FlatTask.class)
                .add(12, TaskResult.class)
                .add(13, LinkOptions.DataStart.class)
                .add(14, StepOutput.class)
                .add(15, PackedObject.class)
                .add(16, NativeTarget.class)
                .add(17, JobResult.PartitionIr.class)
                .add(18, Outcome.Run.class)
                .add(19, Outcome.Failure.class)
                .add(20, Profile.class)
                .add(21, Profile.Count.class)
                .add(22, Task.Compile.class)
                .add(23, Task.Simulate.class)
                .add(24, ProgramInput.class)
                .add(25, ProgramInput.Lookup.class)
                .add(26, ProgramInput.Content.class)
                .add(27, ProgramInput.Index.class)
                .add(28, Entry.class)
                // Profiles.
                .add(29, Measure.class)
                .add(30, ExecutionProfile.class)
                .add(31, ExecutionProfile.Function.class)
                .add(32, ExecutionProfile.Branch.class)
                .add(33, BranchSite.class)
                .add(34, Origin.class)
                // Objects.
                .add(40, ObjectFile.class)
                .added(ObjectFile.class, "debugInfo")
                .add(41, ObjectFile.Procedure.class)
                .required(ObjectFile.Procedure.class, "probeMap")
                .add(42, ObjectFile.Datum.class)
                .add(43, ObjectFile.Pointer.class)
                .add(44, ObjectFile.Alias.class)
                .add(45, Instruction.class)
                .add(46, Instruction.LongImmediate.class)
                .add(47, Move.class)
                .add(48, Move.SourceLine.class)
                .added(Move.SourceLine.class, "function", "scope", "inlinedAt", "symbol")
                .add(49, Terminal.Register.class)
                .add(50, Terminal.ImmediateRegister.class)
                .add(51, Terminal.UnitPort.class)
                .add(52, Terminal.ShortImmediate.class)
                .add(53, Constant.Literal.class)
                .add(54, Constant.Address.class)
                .add(55, Constant.Reference.class)
                .add(56, Guard.OfRegister.class)
                .add(57, Guard.OfPort.class)
                // Operations.
                .add(80, OperationSet.class)
                .required(OperationSet.class, "emulated")
                .add(81, Operation.class)
                .add(82, Operation.Operand.class)
                .add(83, Dag.class)
                .add(84, Dag.Step.class)
                .add(85, Dag.Input.class)
                .add(86, Dag.Literal.class)
                .add(87, Dag.Result.class);
    }
}
