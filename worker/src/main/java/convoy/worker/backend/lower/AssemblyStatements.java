package convoy.worker.backend.lower;

import convoy.common.ConvoyException;
import convoy.common.ir.IrValue;
import convoy.worker.backend.mir.Node;

final class AssemblyStatements {
    AssemblyStatements(Lowering lowering, IrValue statement) {}

    Node[] lower() {
        throw new ConvoyException("inline assembly is not supported");
    }
}
