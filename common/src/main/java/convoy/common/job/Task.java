package convoy.common.job;

import convoy.common.BuildId;
import convoy.common.ContentKey;
import convoy.common.sim.Measure;
import convoy.common.store.BlobRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a worker does at one go. */
public sealed interface Task {
    /** A hash of everything that decides the result; equal keys are the same task. */
    ContentKey key();

    /** Names the task in messages. */
    String label();

    /** The file to work on. */
    BlobRef input();

    /** An encoded {@link MachineFiles}. */
    BlobRef machine();

    /** What the task needs besides its input. */
    default List<BlobRef> otherFiles() {
        return List.of(machine());
    }

    /** What the task keeps in the cache on its way is {@linkplain ContentKey#derivedFrom derived from} one of these. */
    default List<ContentKey> subjects() {
        return List.of();
    }

    /** Compiles one partition. */
    record Compile(
            ContentKey key,
            String label,
            BlobRef bitcode,
            BlobRef machine,
            CodeOptions options,
            CodeModel codeModel,
            ContentKey machineKey)
            implements Task {
        /** As 0.1.0 stored it, without the machine's key. */
        public Compile(
                ContentKey key,
                String label,
                BlobRef bitcode,
                BlobRef machine,
                CodeOptions options,
                CodeModel codeModel) {
            this(key, label, bitcode, machine, options, codeModel, machine.hash());
        }

        /** Derives the key. {@code machineKey} is {@link MachineFiles#key}. */
        public static Compile of(
                String label,
                BlobRef bitcode,
                BlobRef machine,
                ContentKey machineKey,
                CodeOptions options,
                CodeModel codeModel) {
            ContentKey key = ContentKey.of(
                    JobCodec.encode(BuildId.current()),
                    JobCodec.encode(bitcode.hash()),
                    JobCodec.encode(machineKey),
                    JobCodec.encode(options),
                    JobCodec.encode(codeModel));
            return new Compile(key, label, bitcode, machine, options, codeModel, machineKey);
        }

        @Override
        public List<ContentKey> subjects() {
            return List.of(bitcode.hash(), machineKey);
        }

        @Override
        public BlobRef input() {
            return bitcode;
        }
    }

    /** Runs one program, on an encoded {@code ProgramInput} if it has one. The result's object is an encoded {@code Outcome}. */
    record Simulate(
            ContentKey key,
            BlobRef tpef,
            BlobRef machine,
            long maxCycles,
            @Nullable Measure measure,
            @Nullable BlobRef programInput)
            implements Task {
        /** Derives the key. {@code machineKey} is {@link MachineFiles#key}. */
        public static Simulate of(
                BlobRef tpef,
                BlobRef machine,
                ContentKey machineKey,
                long maxCycles,
                @Nullable Measure measure,
                @Nullable BlobRef programInput) {
            ContentKey key = ContentKey.ofText(
                    "simulation",
                    BuildId.current().hex(),
                    tpef.hash().hex(),
                    machineKey.hex(),
                    Long.toString(maxCycles),
                    String.valueOf(measure),
                    programInput == null ? "" : programInput.hash().hex());
            return new Simulate(key, tpef, machine, maxCycles, measure, programInput);
        }

        @Override
        public String label() {
            return "the simulation";
        }

        @Override
        public BlobRef input() {
            return tpef;
        }

        @Override
        public List<BlobRef> otherFiles() {
            return programInput == null ? List.of(machine) : List.of(machine, programInput);
        }
    }
}
