package convoy.common.program.tpef;

/** The numbers of the format. */
final class Tpef {
    static final long MAGIC = 0x7F5454412D504600L;
    static final int FILE_HEADER_SIZE = 26;
    static final int SECTION_HEADER_SIZE = 32;

    static final int NULL_SECTION = 0x00;
    static final int STRINGS = 0x01;
    static final int SYMBOLS = 0x02;
    static final int DEBUG = 0x03;
    static final int RELOCATIONS = 0x04;
    static final int LINE_NUMBERS = 0x05;
    static final int SPACES = 0x07;
    static final int RESOURCES = 0x0A;
    static final int CODE = 0x81;
    static final int BIG_ENDIAN_DATA = 0x82;
    static final int UNINITIALISED_DATA = 0x83;
    static final int LITTLE_ENDIAN_DATA = 0x84;
    static final int VARIABLE_LENGTH = 0x40;
    static final int NO_BODY = 0x80;

    static final int SPACE_SIZE = 8;
    static final int RESOURCE_SIZE = 11;
    static final int SYMBOL_SIZE = 16;
    static final int RELOCATION_SIZE = 12;

    static final int BUS = 1;
    static final int UNIT = 2;
    static final int REGISTER_FILE = 3;
    static final int OPERAND = 4;
    static final int IMMEDIATE_UNIT = 5;
    static final int SPECIAL_PORT = 6;
    static final int PORT = 7;

    static final int IS_IMMEDIATE = 0x01;
    static final int ENDS_INSTRUCTION = 0x02;
    static final int ANNOTATED = 0x04;
    static final int EMPTY_MOVE = 0x08;
    static final int GUARDED = 0x10;

    static final int FIELD_REGISTER = 1;
    static final int FIELD_IMMEDIATE = 2;
    static final int FIELD_PORT = 3;
    static final int SOURCE_SHIFT = 2;
    static final int DESTINATION_SHIFT = 4;
    static final int INVERTED_GUARD = 0x40;
    static final int REGISTER_GUARD = 0x80;

    static final int RETURN_NOTE = 0x011060;
    static final int FILE_NOTE = 0x040000;
    static final int LINE_NOTE = 0x040001;
    static final int MORE_NOTES = 0x80;
    static final int MAX_NOTE_BYTES = 127;

    static final int DATA_SYMBOL = 1;
    static final int CODE_SYMBOL = 2;
    static final int FILE_SYMBOL = 4;
    static final int PROCEDURE_SYMBOL = 5;
    static final int GLOBAL = 0x10;
    static final int ABSOLUTE = 0x80;

    /** Starts the name of a file symbol, which OpenASIP ignores. The register file follows; the value is the index. */
    static final String STACK_POINTER_PREFIX = "convoy.stack-pointer.1:";

    /** Names the file symbols whose values are the addresses of procedures that may also have been inlined. */
    static final String INLINABLE = "convoy.inlinable";

    /** Starts the names of the file symbols that hold, in pieces, the probe map of the procedure at their value. */
    static final String PROBE_MAP_PREFIX = "convoy.probes:";

    /** Starts the names of the file symbols that hold the {@link LineTable}, as an {@link Attachment}. */
    static final String LINES_PREFIX = "convoy.lines:";

    /** Likewise for the rest of the debug information. */
    static final String DEBUG_PREFIX = "convoy.debug:";

    private Tpef() {}
}
