package convoy.common.llvm;

import static org.bytedeco.llvm.global.LLVM.*;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** Finds out whether a whole program can do with the C library's smaller {@code printf}. */
public final class PrintFormats {
    /** The place of the format among each function's arguments. */
    private static final Map<String, Integer> FUNCTIONS = Map.ofEntries(
            Map.entry("printf", 0),
            Map.entry("iprintf", 0),
            Map.entry("vprintf", 0),
            Map.entry("fprintf", 1),
            Map.entry("fiprintf", 1),
            Map.entry("vfprintf", 1),
            Map.entry("sprintf", 1),
            Map.entry("siprintf", 1),
            Map.entry("vsprintf", 1),
            Map.entry("asprintf", 1),
            Map.entry("vasprintf", 1),
            Map.entry("snprintf", 2),
            Map.entry("sniprintf", 2),
            Map.entry("vsnprintf", 2),
            Map.entry("warn", 0),
            Map.entry("warnx", 0),
            Map.entry("err", 1),
            Map.entry("errx", 1));

    private final Pattern plainConversion;
    private final Deque<LLVMValueRef> pending = new ArrayDeque<>();
    private final Set<Long> seen = new HashSet<>();

    private PrintFormats(boolean longLongIsOneWord) {
        String lengths = "hh?|[lzt]" + (longLongIsOneWord ? "|ll|j" : "");
        plainConversion = Pattern.compile(
                "%[-+ #0]*+(\\*|\\d*+)(\\.(\\*|\\d*+))?([%csp]|[lL]?[aefgAEFG]|(" + lengths + ")?[diouxXn])");
    }

    /**
     * Whether every format is a constant with only C99's conversions, of no wide character and no integer of two words.
     * Formats are followed through the program's own wrappers, once those are internal.
     *
     * @param roots the symbols that something outside the IR may use
     */
    public static boolean arePlain(LlvmModule module, Collection<String> roots, boolean longLongIsOneWord) {
        PrintFormats formats = new PrintFormats(longLongIsOneWord);
        Globals globals = new Globals(module.ref());
        for (Map.Entry<String, Integer> entry : FUNCTIONS.entrySet()) {
            LLVMValueRef function = globals.find(entry.getKey());
            // The program's own function of that name is a wrapper at most.
            if (roots.contains(entry.getKey())
                    || (function != null
                            && Globals.linkage(function) != Symbol.Linkage.LOCAL
                            && !formats.follow(function, entry.getValue()))) {
                return false;
            }
        }
        while (!formats.pending.isEmpty()) {
            LLVMValueRef format = formats.pending.remove();
            if (formats.seen.add(format.address()) && !formats.mayBePlain(format)) {
                return false;
            }
        }
        return true;
    }

    /** Queues one argument of each call, and tells whether those are all the function's uses. */
    private boolean follow(LLVMValueRef function, int argument) {
        for (LLVMValueRef call : Calls.of(function)) {
            if (argument >= LLVMGetNumArgOperands(call)) {
                return false;
            }
            pending.add(LLVMGetOperand(call, argument));
        }
        return Calls.areAllUses(function);
    }

    /** Judges a string, and queues the sources of any other value. */
    private boolean mayBePlain(LLVMValueRef format) {
        if (LLVMIsAArgument(format) != null) {
            LLVMValueRef function = LLVMGetParamParent(format);
            int index = 0;
            while (!LLVMGetParam(function, index).equals(format)) {
                index++;
            }
            return Globals.linkage(function) == Symbol.Linkage.LOCAL && follow(function, index);
        }
        boolean selects = LLVMIsASelectInst(format) != null;
        if (selects || LLVMIsAPHINode(format) != null) {
            for (int i = selects ? 1 : 0; i < LLVMGetNumOperands(format); i++) {
                pending.add(LLVMGetOperand(format, i));
            }
            return true;
        }
        if (LLVMIsAGlobalVariable(format) == null || LLVMIsGlobalConstant(format) == 0) {
            return false;
        }
        LLVMValueRef text = LLVMGetInitializer(format);
        return text != null && (LLVMIsNull(text) != 0 || isPlain(text));
    }

    private boolean isPlain(LLVMValueRef constant) {
        if (LLVMIsAConstantDataArray(constant) == null || LLVMIsConstantString(constant) == 0) {
            return false;
        }
        String text;
        try (SizeTPointer length = new SizeTPointer(1)) {
            text = new String(
                    NativeText.bytes(LLVMGetAsString(constant, length), length.get()), StandardCharsets.ISO_8859_1);
        }
        Matcher conversion = plainConversion.matcher(text);
        for (int at = text.indexOf('%'); at >= 0; at = text.indexOf('%', conversion.end())) {
            if (!conversion.region(at, text.length()).lookingAt()) {
                return false;
            }
        }
        return true;
    }
}
