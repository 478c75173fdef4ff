package convoy.common.llvm;

import convoy.common.job.Diagnostic;
import convoy.common.program.LocalNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMDiagnosticInfoRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;
import org.jspecify.annotations.Nullable;

/**
 * Turns LLVM's diagnostics into Convoy's. The C API gives only a severity and a text, and ignores the filters for
 * remarks, so the kind, the pass and the call are read from the C++ object. The numbers below follow
 * {@code llvm/IR/DiagnosticInfo.h} of {@link BuildId#LLVM_VERSION}; {@code NativeDiagnosticsTest} fails if they are wrong.
 */
final class DiagnosticReader {
    private static final int INLINE_ASM = 2;
    private static final int REMARK = 13;
    private static final int MISSED_REMARK = 14;
    private static final int MACHINE_REMARK = 19;
    private static final int MISSED_MACHINE_REMARK = 20;
    private static final int MACHINE_ANALYSIS_REMARK = 21;
    private static final int ASSEMBLER = 25;
    private static final int DONT_CALL = 26;

    private static final int KIND_OFFSET = 8;
    private static final int FUNCTION_OFFSET = 16;
    private static final int PASS_OFFSET = 40;
    private static final int INLINE_ASM_COOKIE_OFFSET = 16;
    private static final int COOKIE_OFFSET = 48;

    private static final Pattern POSITION =
            Pattern.compile("(?s)(<unknown>|[^<\\n][^\\n]*?):(\\d{1,9}):(\\d{1,9}): (.*)");

    /** The calls that may draw a message from the code generator. A cookie is a position in this list, plus one. */
    private final List<Site> sites = new ArrayList<>();

    private record Site(Diagnostic.@Nullable Position position, String function) {
        Diagnostic say(Diagnostic.Severity severity, String text) {
            return position != null
                    ? Diagnostic.at(position, severity, text)
                    : new Diagnostic(severity, "in function " + LocalNames.unqualified(function) + ": " + text);
        }
    }

    /** Returns the cookie by which LLVM shall refer to the call. Clang's own mean nothing outside Clang. */
    int register(LLVMValueRef call, String function) {
        int line = LLVM.LLVMGetDebugLocLine(call);
        int[] length = new int[1];
        String file = line == 0 ? "" : NativeText.read(LLVM.LLVMGetDebugLocFilename(call, length), length[0]);
        sites.add(new Site(
                line == 0 ? null : new Diagnostic.Position(file, line, LLVM.LLVMGetDebugLocColumn(call)), function));
        return sites.size();
    }

    /** Empty for a remark that nobody asked for. */
    Optional<Diagnostic> read(LLVMDiagnosticInfoRef info) {
        Diagnostic.Severity severity =
                switch (LLVM.LLVMGetDiagInfoSeverity(info)) {
                    case LLVM.LLVMDSError -> Diagnostic.Severity.ERROR;
                    case LLVM.LLVMDSWarning -> Diagnostic.Severity.WARNING;
                    case LLVM.LLVMDSNote -> Diagnostic.Severity.NOTE;
                    default -> Diagnostic.Severity.REMARK;
                };
        BytePointer fields = new BytePointer(info);
        int kind = fields.getInt(KIND_OFFSET);
        boolean fromPass = kind >= REMARK && kind <= MACHINE_ANALYSIS_REMARK;
        String pass = fromPass ? new BytePointer(fields.getPointerValue(PASS_OFFSET)).getString() : "";
        if (severity == Diagnostic.Severity.REMARK && !(fromPass && isWanted(kind, pass))) {
            return Optional.empty();
        }
        String text = NativeText.take(LLVM.LLVMGetDiagInfoDescription(info)).strip();
        if (kind == INLINE_ASM || kind == ASSEMBLER || kind == DONT_CALL) {
            long cookie = fields.getLong(kind == INLINE_ASM ? INLINE_ASM_COOKIE_OFFSET : COOKIE_OFFSET);
            return Optional.of(
                    cookie > 0 && cookie <= sites.size()
                            ? sites.get((int) cookie - 1)
                                    .say(severity, text.replaceFirst(" at line " + cookie + "$", ""))
                            : new Diagnostic(severity, text));
        }
        Matcher placed = POSITION.matcher(text);
        if (!placed.matches()) {
            return Optional.of(new Diagnostic(severity, text));
        }
        String words =
                placed.group(4) + (severity == Diagnostic.Severity.REMARK && !pass.isEmpty() ? " [" + pass + "]" : "");
        if (!placed.group(1).equals("<unknown>")) {
            var position = new Diagnostic.Position(
                    placed.group(1), Integer.parseInt(placed.group(2)), Integer.parseInt(placed.group(3)));
            return Optional.of(Diagnostic.at(position, severity, words));
        }
        return Optional.of(
                fromPass
                        ? new Site(null, Globals.nameOf(new LLVMValueRef(fields.getPointerValue(FUNCTION_OFFSET))))
                                .say(severity, words)
                        : new Diagnostic(severity, words));
    }

    private static boolean isWanted(int kind, String pass) {
        if (kind == REMARK || kind == MACHINE_REMARK) {
            return ProcessOptions.wantsRemark("", pass);
        }
        if (kind == MISSED_REMARK || kind == MISSED_MACHINE_REMARK) {
            return ProcessOptions.wantsRemark("-missed", pass);
        }
        // An analysis without a pass's name explains why a pragma was not obeyed.
        return pass.isEmpty() || ProcessOptions.wantsRemark("-analysis", pass);
    }
}
