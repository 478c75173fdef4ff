package convoy.common;

/** Identifies this compiler exactly: its classes, its C runtime and LLVM's version. Every cache key includes it. */
public final class BuildId {
    /** The release of LLVM that the build depends on. */
    public static final String LLVM_VERSION = "20.1.7";

    private static final ContentKey CURRENT =
            ContentKey.ofText(LLVM_VERSION, OwnFiles.checksums("convoy").toString());

    private BuildId() {}

    public static ContentKey current() {
        return CURRENT;
    }
}
