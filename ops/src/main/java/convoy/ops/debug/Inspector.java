package convoy.ops.debug;

import static convoy.ops.debug.Requests.address;
import static convoy.ops.debug.Requests.limited;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.program.asm.Disassembler;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.eclipse.lsp4j.debug.DisassembleArguments;
import org.eclipse.lsp4j.debug.DisassembleResponse;
import org.eclipse.lsp4j.debug.DisassembledInstruction;
import org.eclipse.lsp4j.debug.DisassembledInstructionPresentationHint;
import org.eclipse.lsp4j.debug.ExceptionBreakMode;
import org.eclipse.lsp4j.debug.ExceptionInfoResponse;
import org.eclipse.lsp4j.debug.ReadMemoryArguments;
import org.eclipse.lsp4j.debug.ReadMemoryResponse;
import org.eclipse.lsp4j.debug.StackFrame;
import org.eclipse.lsp4j.debug.StackFramePresentationHint;
import org.eclipse.lsp4j.debug.StackTraceArguments;
import org.eclipse.lsp4j.debug.StackTraceResponse;
import org.eclipse.lsp4j.debug.StoppedEventArgumentsReason;

/** Shows an editor the calls, the error, the memory and the instructions of a launched program. */
record Inspector(Session session, Numbering numbering) {
    private static final int MAX_MEMORY_BYTES = 1 << 24;
    private static final int MAX_INSTRUCTIONS = 100_000;

    StackTraceResponse stackTrace(StackTraceArguments request) {
        List<SourceFrame> frames = session.control.stop().frames();
        int levels = Objects.requireNonNullElse(request.getLevels(), 0);
        StackTraceResponse response = new StackTraceResponse();
        response.setTotalFrames(frames.size());
        response.setStackFrames(IntStream.range(
                        Math.max(0, Objects.requireNonNullElse(request.getStartFrame(), 0)), frames.size())
                .limit(levels > 0 ? levels : frames.size())
                .mapToObj(i -> stackFrame(i + 1, frames.get(i)))
                .toArray(StackFrame[]::new));
        return response;
    }

    private StackFrame stackFrame(int id, SourceFrame frame) {
        StackFrame shown = new StackFrame();
        shown.setId(id);
        shown.setName(frame.name());
        shown.setInstructionPointerReference(Addresses.hex(frame.call().address()));
        Move.SourceLine line = frame.line();
        if (line == null) {
            shown.setPresentationHint(StackFramePresentationHint.SUBTLE);
        } else {
            shown.setSource(session.sources.source(line.file()));
            shown.setLine(numbering.toEditor(line.line()));
            shown.setColumn(numbering.firstColumn());
        }
        return shown;
    }

    ExceptionInfoResponse exceptionInfo() {
        if (!session.control.stop().cause.reason().equals(StoppedEventArgumentsReason.EXCEPTION)) {
            throw new ConvoyException("the program has not failed");
        }
        ExceptionInfoResponse response = new ExceptionInfoResponse();
        response.setExceptionId("runtime error");
        response.setDescription(session.control.stop().cause.text());
        response.setBreakMode(ExceptionBreakMode.ALWAYS);
        return response;
    }

    ReadMemoryResponse readMemory(ReadMemoryArguments request) {
        long address = address(request.getMemoryReference(), request.getOffset());
        AddressSpace space = Addresses.space(session.index, request.getMemoryReference());
        int count = limited(request.getCount(), MAX_MEMORY_BYTES, "bytes");
        byte[] bytes = session.control.stop().state.read(space, address, count);
        ReadMemoryResponse response = new ReadMemoryResponse();
        response.setAddress(Addresses.hex(address));
        response.setData(Base64.getEncoder().encodeToString(bytes));
        response.setUnreadableBytes(
                address >= 0 && address < space.minAddress()
                        ? (int) Math.min(count, space.minAddress() - address)
                        : count - bytes.length);
        return response;
    }

    DisassembleResponse disassemble(DisassembleArguments request) {
        long first = address(request.getMemoryReference(), request.getOffset())
                + Objects.requireNonNullElse(request.getInstructionOffset(), 0);
        DisassembleResponse response = new DisassembleResponse();
        response.setInstructions(
                IntStream.range(0, limited(request.getInstructionCount(), MAX_INSTRUCTIONS, "instructions"))
                        .mapToObj(i -> instruction(first + i))
                        .toArray(DisassembledInstruction[]::new));
        return response;
    }

    /** Editors ask for addresses around the program too, and want an entry for each. */
    private DisassembledInstruction instruction(long address) {
        ProgramIndex index = session.index;
        DisassembledInstruction entry = new DisassembledInstruction();
        entry.setAddress(address < 0 ? Long.toString(address) : Addresses.hex(address));
        if (address < 0 || address >= index.length()) {
            entry.setInstruction("(outside the program)");
            entry.setPresentationHint(DisassembledInstructionPresentationHint.INVALID);
            return entry;
        }
        int at = (int) address;
        entry.setInstruction(
                Disassembler.instruction(index.program.instructions().get(at), index.machine));
        if (index.procedureAt(at).address() == at) {
            entry.setSymbol(FunctionNames.readable(index.procedureAt(at).name()));
        }
        Move.SourceLine line = index.lineOf(index.moves(at));
        if (line != null) {
            entry.setLocation(session.sources.source(line.file()));
            entry.setLine(numbering.toEditor(line.line()));
        }
        return entry;
    }
}
