package convoy.common.profile;

/**
 * Names a branch or a switch of optimized IR by where it came from. The copies that inlining makes have equal sites.
 *
 * @param ordinal its position among its origin's branches, or {@link #MADE_UP}
 * @param test a hash of what it tests, so that a branch which LLVM has inverted or merged is another site
 * @param ways how many successors it has
 */
public record BranchSite(Origin origin, int ordinal, int test, int ways) {
    /** Of a branch that optimization has made. Its origin and test are partly those of a branch near it. */
    public static final int MADE_UP = -1;
}
