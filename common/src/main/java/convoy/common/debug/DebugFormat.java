package convoy.common.debug;

import convoy.common.codec.RecordCodec;
import convoy.common.codec.RecordIds;
import convoy.common.program.Move;

/** The stored form of debug information. The ids are in users' programs: never change or reuse one. */
final class DebugFormat {
    static final RecordCodec CODEC = new RecordCodec(
            1,
            new RecordIds()
                    .add(0, DebugInfo.class)
                    .add(1, DebugInfo.LinkedUnit.class)
                    .add(2, DebugInfo.Code.class)
                    .add(3, DebugInfo.Datum.class)
                    .add(4, DebugUnit.class)
                    .add(5, Declarations.class)
                    .add(6, Declarations.Scope.class)
                    .add(7, Declarations.Local.class)
                    .add(8, Declarations.Global.class)
                    .add(9, SourceType.class)
                    .add(10, SourceType.Member.class)
                    .add(11, DebugProcedure.class)
                    .add(12, DebugProcedure.Frame.class)
                    .add(13, DebugProcedure.Slot.class)
                    .add(14, DebugProcedure.Row.class)
                    .add(15, DebugProcedure.Accesses.class)
                    .add(16, Move.SourceLine.class)
                    .checkingNulls());

    private DebugFormat() {}
}
