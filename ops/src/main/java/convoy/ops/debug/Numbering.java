package convoy.ops.debug;

import org.eclipse.lsp4j.debug.InitializeRequestArguments;

/** Whether the editor counts lines and columns from 1, as the program's debug information does, or from 0. */
final class Numbering {
    private int firstLine = 1;
    private int firstColumn = 1;

    void adopt(InitializeRequestArguments request) {
        firstLine = Boolean.FALSE.equals(request.getLinesStartAt1()) ? 0 : 1;
        firstColumn = Boolean.FALSE.equals(request.getColumnsStartAt1()) ? 0 : 1;
    }

    int toEditor(int line) {
        return line - 1 + firstLine;
    }

    int fromEditor(int line) {
        return line + 1 - firstLine;
    }

    int firstColumn() {
        return firstColumn;
    }
}
