package convoy.common.program.tpef;

/**
 * A section's header and body.
 *
 * @param size in file bytes; a section of uninitialised data has a size but no body
 * @param patched for relocations, the id of the section that they mark
 */
record Section(
        int id, int type, long start, int space, int link, int patched, int elementSize, long size, byte[] body) {

    static Section table(int id, int type, int link, int elementSize, Output body) {
        return new Section(id, type, 0, 0, link, 0, elementSize, body.size(), body.toArray());
    }

    boolean hasBody() {
        return type != Tpef.NULL_SECTION && type != Tpef.UNINITIALISED_DATA;
    }

    boolean isData() {
        return type >= Tpef.BIG_ENDIAN_DATA && type <= Tpef.LITTLE_ENDIAN_DATA;
    }
}
