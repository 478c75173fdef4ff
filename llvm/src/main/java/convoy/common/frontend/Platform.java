package convoy.common.frontend;

import convoy.common.job.NativeTarget;
import convoy.common.llvm.DoublePromotions;
import convoy.common.llvm.LlvmModule;
import convoy.common.llvm.ModuleEditor;
import convoy.common.llvm.SourcePositions;
import convoy.common.llvm.UnnamedArguments;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a program is compiled for, as far as Clang and the linker care. */
public sealed interface Platform {
    /** Matches no pass, but has Clang attach source positions. Unlike with {@link Clang#KEEP_POSITIONS}, {@link #finish} may drop them. */
    String TRACK_POSITIONS = "-Rpass=^$";

    /** The flags that select the target and its dialect of C or C++. */
    List<String> clangFlags(boolean cpp);

    /** Convoy's own headers, if the platform uses them. */
    Optional<Path> headers();

    /** Whether {@code long long} and {@code double} have only 32 bits. */
    boolean hasNarrowTypes();

    /** Adapts a module that Clang has just made with these flags. */
    void finish(LlvmModule module, List<String> flags);

    private static boolean wantsPositions(List<String> flags) {
        return flags.contains("-g") || flags.contains(Clang.KEEP_POSITIONS);
    }

    /** {@code directory} holds the C library's headers and {@code tceops.h}. */
    record Tta(Abi abi, Path directory) implements Platform {
        private static final List<String> FLAGS = List.of(
                "-nostdlibinc",
                "-ffp-contract=off",
                "-fmath-errno",
                "-fno-delete-null-pointer-checks",
                "-Wno-atomic-alignment",
                TRACK_POSITIONS);
        private static final List<String> C_FLAGS = List.of("-D__TCEMC__");
        private static final List<String> CPP_FLAGS = List.of("-fno-threadsafe-statics", "-fno-use-cxa-atexit");

        @Override
        public List<String> clangFlags(boolean cpp) {
            return Stream.of(abi.clangFlags(), FLAGS, cpp ? CPP_FLAGS : C_FLAGS)
                    .flatMap(List::stream)
                    .toList();
        }

        @Override
        public Optional<Path> headers() {
            return Optional.of(directory.toAbsolutePath());
        }

        @Override
        public boolean hasNarrowTypes() {
            return !abi.wideTypes();
        }

        @Override
        public void finish(LlvmModule module, List<String> flags) {
            new ModuleEditor(module).retarget(abi.triple(), abi.dataLayout());
            if (abi.wideTypes()) {
                UnnamedArguments.promoteFloats(module);
            }
            WarningFlags.severity(flags, "double-promotion")
                    .ifPresent(severity -> DoublePromotions.mark(module, severity));
            if (!wantsPositions(flags)) {
                SourcePositions.drop(module);
            }
        }
    }

    /** With the headers of the system, or of {@code --sysroot}. */
    record Native(NativeTarget target) implements Platform {
        @Override
        public List<String> clangFlags(boolean cpp) {
            List<String> flags = new ArrayList<>(List.of("--target=" + target.triple(), TRACK_POSITIONS));
            flags.add(
                    switch (target.relocation()) {
                        case STATIC -> "-fno-pic";
                        case PIE -> "-fPIE";
                        case PIC -> "-fPIC";
                    });
            if (!target.cpu().isEmpty()) {
                flags.add((target.architecture() == NativeTarget.Architecture.X86_64 ? "-march=" : "-mcpu=")
                        + target.cpu());
            }
            for (String feature : target.features().split(",", -1)) {
                if (!feature.isEmpty()) {
                    flags.addAll(List.of("-Xclang", "-target-feature", "-Xclang", feature));
                }
            }
            return flags;
        }

        @Override
        public Optional<Path> headers() {
            return Optional.empty();
        }

        @Override
        public boolean hasNarrowTypes() {
            return false;
        }

        @Override
        public void finish(LlvmModule module, List<String> flags) {
            if (!wantsPositions(flags)) {
                SourcePositions.dropUnlessNeeded(module);
            }
        }
    }
}
