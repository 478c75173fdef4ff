package convoy.worker.backend.mir;

import convoy.common.program.Instruction;
import java.util.List;

/** Instructions that the programmer wrote, with the register that each argument and result uses. */
public record InlineAssembly(List<Instruction> instructions, int[] argumentRegisters, int[] resultRegisters) {}
