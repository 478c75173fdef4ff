package convoy.backend.mir;

import org.jspecify.annotations.Nullable;

/**
 * How a call passes its words.
 *
 * @param fixedWords how many arguments may go in registers
 * @param pure whether the call may be dropped when its results are unused
 * @param returnsTwice whether it can return again later, with every register changed
 * @param assembly for inline assembly, which is treated as a call and has no target
 */
public record Call(
        int fixedWords,
        int resultWords,
        boolean pure,
        boolean returnsTwice,
        @Nullable InlineAssembly assembly) {}
