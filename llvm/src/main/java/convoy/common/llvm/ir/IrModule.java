package convoy.common.llvm.ir;

import convoy.common.program.ObjectFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The definitions of one module. Declarations are known only by the names that refer to them. */
public record IrModule(
        List<IrFunction> functions,
        List<Variable> variables,
        List<Alias> aliases,
        String assembly,
        @Nullable IrDebugInfo debugInfo) {
    public record Variable(
            String name, ObjectFile.Binding binding, int addressSpace, int alignment, IrValue initializer) {}

    public record Alias(String name, ObjectFile.Binding binding, IrValue target) {}
}
