package convoy.ops.debug;

import convoy.common.program.FunctionNames;
import convoy.common.program.Move;
import convoy.common.program.asm.Disassembler;
import java.util.function.IntUnaryOperator;
import org.eclipse.lsp4j.debug.DisassembledInstruction;
import org.eclipse.lsp4j.debug.DisassembledInstructionPresentationHint;

/** The program's instructions, as an editor shows them beside the source. */
record Listing(ProgramIndex index, SourceFiles sources, IntUnaryOperator toEditorsLine) {
    /** Editors ask for addresses around the program too, and want an entry for each. */
    DisassembledInstruction at(long address) {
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
            entry.setLocation(sources.source(line.file()));
            entry.setLine(toEditorsLine.applyAsInt(line.line()));
        }
        return entry;
    }
}
