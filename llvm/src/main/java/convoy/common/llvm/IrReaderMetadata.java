package convoy.common.llvm;

import static convoy.common.llvm.MetadataNodes.operands;
import static org.bytedeco.llvm.global.LLVM.*;

import convoy.common.llvm.ir.IrDetail;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.jspecify.annotations.Nullable;

/** Reads the metadata that the backend uses: alias facts, branch weights and hints on loops. */
final class IrReaderMetadata {
    private static final int[] NO_TYPE = {};

    private final int tbaaKind;
    private final int scopeKind;
    private final int noAliasKind;
    private final int profileKind;
    private final int groupKind;
    private final int loopKind;
    private final BranchSites sites;
    private final Map<Long, Integer> numbers = new HashMap<>();
    private final Map<Long, int[]> typePaths = new HashMap<>();
    private final Map<Long, Optional<IrDetail.Field>> fields = new HashMap<>();
    private final Map<Long, List<IrDetail.Scope>> scopeLists = new HashMap<>();

    IrReaderMetadata(LLVMContextRef context) {
        MetadataNodes nodes = new MetadataNodes(context);
        sites = new BranchSites(context);
        tbaaKind = nodes.kind("tbaa");
        scopeKind = nodes.kind("alias.scope");
        noAliasKind = nodes.kind("noalias");
        profileKind = nodes.kind("prof");
        groupKind = nodes.kind("llvm.access.group");
        loopKind = nodes.kind("llvm.loop");
    }

    IrDetail.Access access(LLVMValueRef instruction) {
        LLVMValueRef tag = LLVMGetMetadata(instruction, tbaaKind);
        return new IrDetail.Access(
                LLVMGetAlignment(instruction),
                LLVMGetVolatile(instruction) != 0,
                tag == null ? NO_TYPE : typePaths.computeIfAbsent(tag.address(), unused -> typePath(tag)),
                tag == null
                        ? null
                        : fields.computeIfAbsent(tag.address(), unused -> field(tag))
                                .orElse(null),
                scopes(LLVMGetMetadata(instruction, scopeKind)),
                scopes(LLVMGetMetadata(instruction, noAliasKind)),
                groups(LLVMGetMetadata(instruction, groupKind)));
    }

    /** A group is an empty node; anything else is a list of them. */
    private List<Integer> groups(@Nullable LLVMValueRef node) {
        if (node == null) {
            return List.of();
        }
        List<LLVMValueRef> members = operands(node);
        return members.isEmpty()
                ? List.of(number(node))
                : members.stream().map(this::number).toList();
    }

    /** A tag is (base type, access type, offset); a scalar type is (name, parent, offset) and the root is (name). */
    private int[] typePath(LLVMValueRef tag) {
        Deque<Integer> path = new ArrayDeque<>();
        for (List<LLVMValueRef> node = operands(tag); node.size() > 1; node = operands(node.get(1))) {
            if (LLVMIsAMDNode(node.get(1)) == null || path.contains(number(node.get(1)))) {
                return NO_TYPE;
            }
            path.addFirst(number(node.get(1)));
        }
        return path.stream().mapToInt(Integer::intValue).toArray();
    }

    private Optional<IrDetail.Field> field(LLVMValueRef tag) {
        List<LLVMValueRef> parts = operands(tag);
        return parts.size() < 3 || parts.get(0).equals(parts.get(1)) || LLVMIsAConstantInt(parts.get(2)) == null
                ? Optional.empty()
                : Optional.of(new IrDetail.Field(number(parts.get(0)), LLVMConstIntGetZExtValue(parts.get(2))));
    }

    List<IrDetail.Scope> scopes(@Nullable LLVMValueRef list) {
        if (list == null) {
            return List.of();
        }
        return scopeLists.computeIfAbsent(
                list.address(),
                unused -> operands(list).stream()
                        .map(scope -> new IrDetail.Scope(
                                number(scope), number(operands(scope).get(1))))
                        .toList());
    }

    IrDetail.Branch branch(LLVMValueRef terminator) {
        long[] weights = operands(LLVMGetMetadata(terminator, profileKind)).stream()
                .filter(operand -> LLVMIsAConstantInt(operand) != null)
                .mapToLong(operand -> LLVMConstIntGetZExtValue(operand))
                .toArray();
        LLVMValueRef loop = LLVMGetMetadata(terminator, loopKind);
        List<Integer> parallelGroups = operands(loop).stream()
                .filter(hint -> MetadataNodes.tag(hint).equals(ParallelLoops.ACCESSES))
                .flatMap(hint -> operands(hint).stream().skip(1))
                .map(this::number)
                .toList();
        return new IrDetail.Branch(weights, parallelGroups, UnrollHints.keepsRolled(loop), sites.site(terminator));
    }

    private int number(LLVMValueRef node) {
        return numbers.computeIfAbsent(node.address(), unused -> numbers.size());
    }
}
