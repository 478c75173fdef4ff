package convoy.common.llvm;

import convoy.common.ConvoyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.llvm.LLVM.LLVMBasicBlockRef;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Moves regions into functions of their own, with LLVM's {@code extract-blocks} pass. */
final class Outliner {
    private final LlvmModule module;
    private final Globals globals;

    Outliner(LlvmModule module) {
        this.module = module;
        this.globals = new Globals(module.ref());
    }

    /** Returns the new function, which the old one now calls. */
    LLVMValueRef outline(OutlinedRegion region) {
        LLVMBuilderRef builder =
                LLVM.LLVMCreateBuilderInContext(module.context().ref());
        for (LLVMBasicBlockRef block : region.blocks().keySet()) {
            leaveLocalsBehind(builder, block);
            leaveReturnBehind(builder, block);
        }
        LLVM.LLVMDisposeBuilder(builder);

        List<String> blocks = new ArrayList<>();
        region.blocks().forEach((block, name) -> {
            if (needsListing(block)) {
                blocks.add(nameForList(LLVM.LLVMBasicBlockAsValue(block), name));
            }
        });
        String original = globals.name(region.function());
        Set<LLVMValueRef> before = new HashSet<>(globals.functions());
        runPass(module, nameForList(region.function(), original) + " " + String.join(";", blocks));
        Globals.rename(region.function(), original);

        LLVMValueRef outlined = globals.functions().stream()
                .filter(function -> !before.contains(function) && LLVM.LLVMIsDeclaration(function) == 0)
                .findFirst()
                .orElseThrow(
                        () -> new ConvoyException(
                                region.label()
                                        + ": LLVM cannot move these blocks; one may use a label's address, or catch an exception from another landing pad"));
        LLVM.LLVMSetLinkage(outlined, LLVM.LLVMExternalLinkage);
        return outlined;
    }

    /** The pass adds the landing pad of each listed block by itself, and must not get a block twice. */
    private static boolean needsListing(LLVMBasicBlockRef block) {
        return Bodies.users(LLVM.LLVMBasicBlockAsValue(block)).stream()
                .map(LLVM::LLVMGetInstructionParent)
                .noneMatch(from -> block.equals(OutlinedRegion.landingPad(from)) && needsListing(from));
    }

    /** The function's variables outlive the region, so they go to a new first block. */
    private void leaveLocalsBehind(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
        List<LLVMValueRef> locals = IrWalk.instructions(block).stream()
                .filter(OutlinedRegion::isFixedLocal)
                .toList();
        if (!locals.isEmpty()) {
            LLVM.LLVMPositionBuilderAtEnd(
                    builder, LLVM.LLVMInsertBasicBlockInContext(module.context().ref(), block, ""));
            locals.forEach(local -> move(builder, local));
            LLVM.LLVMBuildBr(builder, block);
        }
    }

    /** The pass would take a return along, where it would leave the wrong function. */
    private void leaveReturnBehind(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
        LLVMValueRef end = LLVM.LLVMGetBasicBlockTerminator(block);
        if (LLVM.LLVMIsAReturnInst(end) != null) {
            LLVMBasicBlockRef exit =
                    LLVM.LLVMAppendBasicBlockInContext(module.context().ref(), LLVM.LLVMGetBasicBlockParent(block), "");
            LLVM.LLVMPositionBuilderAtEnd(builder, exit);
            move(builder, end);
            LLVM.LLVMPositionBuilderAtEnd(builder, block);
            LLVM.LLVMInstructionSetDebugLoc(LLVM.LLVMBuildBr(builder, exit), LLVM.LLVMInstructionGetDebugLoc(end));
        }
    }

    private void move(LLVMBuilderRef builder, LLVMValueRef instruction) {
        String name = globals.name(instruction);
        LLVM.LLVMInstructionRemoveFromParent(instruction);
        LLVM.LLVMInsertIntoBuilder(builder, instruction);
        Globals.rename(instruction, name);
    }

    /** Gives a value a name without the characters that punctuate the pass's list. */
    private String nameForList(LLVMValueRef value, String name) {
        Globals.rename(value, name.replaceAll("[\\s;]", "_"));
        return globals.name(value);
    }

    /** The C API can hand the pass its list only as a file, named by an option of the whole process. */
    private static synchronized void runPass(LlvmModule module, String list) {
        try {
            Path file = Files.createTempFile("convoy", ".blocks");
            try {
                Files.writeString(file, list);
                setListFile(file.toString());
                module.runPasses("extract-blocks");
            } finally {
                setListFile("");
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new ConvoyException("cannot write a temporary file: " + e.getMessage(), e);
        }
    }

    private static void setListFile(String file) {
        try (BytePointer program = NativeText.of("convoy");
                BytePointer option = NativeText.of("-extract-blocks-file=" + file);
                PointerPointer<BytePointer> arguments = new PointerPointer<>(program, option)) {
            LLVM.LLVMParseCommandLineOptions(2, arguments, program);
        }
    }
}
