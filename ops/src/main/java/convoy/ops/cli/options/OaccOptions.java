package convoy.ops.cli.options;

import java.util.Map;
import java.util.Set;

/** The options of oacc that have no counterpart. */
final class OaccOptions {
    static final String WHY_IGNORED = "it controls a part of oacc that Convoy does not have";

    /** Leaving these out cannot make a right program wrong. */
    static final Set<String> IGNORED = words("""
            -d --leave-dirty -V --verbose-spam --no-plugin-cache --disable-llvmaa --disable-as-aa --no-stack-aa
            --no-offset-aa --conservative-pre-ra-scheduler --sequential-schedule --bottom-up-scheduler --td-scheduler
            --bubblefish2-scheduler --autovectorize --vectorize --vectorize-mem-only --vector-backend --disable-dsf
            --disable-llvm-hwloop --dump-ddgs --dump-ddgs-dot --dump-ddgs-xml --dump-ifconversion-cfgs
            --no-kill-dead-results --no-rename-registers --analyze-instruction-patterns --debug-with-valgrind
            --use-old-backend-src --no-emulationlib --tce-build-mode""");

    static final Set<String> IGNORED_WITH_VALUE = words("""
            --lowmem-mode-threshold --bypass-distance --bypass-distance-nodre --operand-share-distance
            --primary-functions --noalias-functions --extra-llvm-opts --llvm-args --scheduling-window-size
            --frontend-optlevel --vector-width --arg-reg-count --temp-dir""");

    /** Each with what to do instead. */
    static final Map<String, String> REFUSED = Map.of(
            "--no-startfiles", "define your own _start, which replaces Convoy's",
            "--blocks-startfiles", "define your own _start and _exit, which replace Convoy's",
            "--clear-plugin-cache", "the cache never goes stale; to free its space, run 'convoy cache clear'",
            "--supported-languages", "the languages are C, freestanding C++ and LLVM IR",
            "--cl-kernel-arg-info", "Convoy does not compile OpenCL; give it the kernel's bitcode",
            "--opencl-max-parallel-wi-count", "Convoy does not compile OpenCL; give it the kernel's bitcode",
            "-S", "compile the program, then run 'convoy disasm', or objdump on a native object",
            "-shared",
                    "for a TTA, make an archive with ar; with --target, compile with -fPIC and let the system's linker make it");

    private OaccOptions() {}

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
