package convoy.common.sim;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LADD;
import static org.objectweb.asm.Opcodes.LALOAD;
import static org.objectweb.asm.Opcodes.LAND;
import static org.objectweb.asm.Opcodes.LASTORE;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LLOAD;
import static org.objectweb.asm.Opcodes.LOR;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes consecutive cycles as one JVM method. The slots, the processor and every computation are static final fields
 * of a hidden class, so the JVM's compiler treats them as constants and inlines through them. A result that is issued
 * and lands inside the block waits in a local variable instead of on the processor's wheel.
 */
final class BlockWriter {
    private static final String CLASS = "convoy/common/sim/TranslatedBlock";
    private static final String PROCESSOR = Type.getInternalName(Processor.class);
    private static final int SLOTS_LOCAL = 1;
    private static final int PROCESSOR_LOCAL = 2;
    private static final int START_CYCLE_LOCAL = 3;

    private record Constant(Object value, Class<?> type) {}

    /** {@code cycle} counts from the start of the block. */
    private record Landing(int slot, int cycle) {}

    private record InFlight(Landing landing, int local) {}

    private final Processor processor;
    private final int start;
    private final List<MicroOp[]> cycles;
    private final BitSet mayLeave;
    private final List<Constant> constants = new ArrayList<>();
    private final List<InFlight> inFlight = new ArrayList<>();
    private final Set<Landing> contested = new HashSet<>();
    private final BitSet wheelMayDeliver = new BitSet();
    private final ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    private final MethodVisitor method;
    private int nextLocal = START_CYCLE_LOCAL + 2;

    BlockWriter(Processor processor, int start, List<MicroOp[]> cycles, BitSet mayLeave, int longestDelay) {
        this.processor = processor;
        this.start = start;
        this.cycles = cycles;
        this.mayLeave = mayLeave;
        wheelMayDeliver.set(0, longestDelay);
        Set<Landing> seen = new HashSet<>();
        for (int cycle = 0; cycle < cycles.size(); cycle++) {
            for (MicroOp step : cycles.get(cycle)) {
                Landing landing = new Landing(step.target(), cycle + step.delay());
                if (step.delay() > 0 && !seen.add(landing)) {
                    contested.add(landing);
                }
            }
        }
        type.visit(V17, ACC_FINAL | ACC_SUPER, CLASS, null, Type.getInternalName(Engine.Block.class), null);
        method = type.visitMethod(0, "run", "()V", null, null);
    }

    Engine.Block define() {
        writeRun();
        writeInitialisers();
        try {
            List<Object> values = constants.stream().map(Constant::value).toList();
            Class<?> defined = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(type.toByteArray(), values, true)
                    .lookupClass();
            return (Engine.Block) defined.getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot define translated code", e);
        }
    }

    private void writeRun() {
        pushConstant(processor.slots, long[].class);
        method.visitVarInsn(ASTORE, SLOTS_LOCAL);
        pushConstant(processor, Processor.class);
        method.visitVarInsn(ASTORE, PROCESSOR_LOCAL);
        pushField("cycle");
        method.visitVarInsn(LSTORE, START_CYCLE_LOCAL);
        for (int cycle = 0; cycle < cycles.size(); cycle++) {
            if (cycle > 0) {
                enter(cycle);
            }
            for (MicroOp step : cycles.get(cycle)) {
                step(step, cycle);
            }
            land(cycle);
            if (cycle == cycles.size() - 1) {
                leave(cycle);
            } else if (mayLeave.get(cycle)) {
                Label stay = new Label();
                pushField("cycle");
                pushField("transferCycle");
                method.visitInsn(LCMP);
                method.visitJumpInsn(IFNE, stay);
                leave(cycle);
                method.visitLabel(stay);
            }
        }
        method.visitMaxs(0, 0);
    }

    private void enter(int cycle) {
        method.visitVarInsn(ALOAD, PROCESSOR_LOCAL);
        method.visitVarInsn(LLOAD, START_CYCLE_LOCAL);
        method.visitLdcInsn((long) cycle);
        method.visitInsn(LADD);
        method.visitFieldInsn(PUTFIELD, PROCESSOR, "cycle", "J");
        method.visitVarInsn(ALOAD, PROCESSOR_LOCAL);
        method.visitLdcInsn(start + cycle);
        method.visitFieldInsn(PUTFIELD, PROCESSOR, "pc", "I");
    }

    private void step(MicroOp step, int cycle) {
        Label skip = new Label();
        if (step.isGuarded()) {
            pushSlot(step.guard());
            method.visitInsn(L2I);
            method.visitInsn(ICONST_1);
            method.visitInsn(IAND);
            method.visitJumpInsn(step.wanted() == 1 ? IFEQ : IFNE, skip);
        }
        Landing landing = new Landing(step.target(), cycle + step.delay());
        if (step.target() == MicroOp.DISCARD) {
            pushValue(step);
            method.visitInsn(POP2);
        } else if (step.delay() == 0) {
            store(step.target(), () -> pushValue(step));
        } else if (step.isGuarded() || contested.contains(landing)) {
            send(step.target(), step.delay(), () -> pushValue(step));
            wheelMayDeliver.set(landing.cycle());
        } else {
            pushValue(step);
            method.visitVarInsn(LSTORE, nextLocal);
            inFlight.add(new InFlight(landing, nextLocal));
            nextLocal += 2;
        }
        method.visitLabel(skip);
    }

    private void pushValue(MicroOp step) {
        Computation computation = step.computation();
        if (computation == null && step.mask() == 0) {
            method.visitLdcInsn(step.constant());
            return;
        }
        if (computation == null) {
            pushSlot(step.a());
        } else {
            pushConstant(computation, Computation.class);
            pushSlot(step.a());
            pushSlot(step.b());
            pushSlot(step.c());
            method.visitMethodInsn(INVOKEINTERFACE, Type.getInternalName(Computation.class), "apply", "(JJJ)J", true);
        }
        if (step.mask() != -1) {
            method.visitLdcInsn(step.mask());
            method.visitInsn(LAND);
        }
        if (step.constant() != 0) {
            method.visitLdcInsn(step.constant());
            method.visitInsn(LOR);
        }
    }

    private void land(int cycle) {
        if (wheelMayDeliver.get(cycle)) {
            method.visitVarInsn(ALOAD, PROCESSOR_LOCAL);
            method.visitMethodInsn(INVOKEVIRTUAL, PROCESSOR, "land", "()V", false);
        }
        for (InFlight value : inFlight) {
            if (value.landing().cycle() == cycle) {
                store(value.landing().slot(), () -> method.visitVarInsn(LLOAD, value.local()));
            }
        }
        inFlight.removeIf(value -> value.landing().cycle() == cycle);
    }

    private void leave(int cycle) {
        for (InFlight value : inFlight) {
            send(
                    value.landing().slot(),
                    value.landing().cycle() - cycle,
                    () -> method.visitVarInsn(LLOAD, value.local()));
        }
        method.visitInsn(RETURN);
    }

    private void store(int slot, Runnable pushValue) {
        method.visitVarInsn(ALOAD, SLOTS_LOCAL);
        method.visitLdcInsn(slot);
        pushValue.run();
        method.visitInsn(LASTORE);
    }

    private void send(int slot, int delay, Runnable pushValue) {
        method.visitVarInsn(ALOAD, PROCESSOR_LOCAL);
        pushValue.run();
        method.visitLdcInsn(slot);
        method.visitLdcInsn(delay);
        method.visitMethodInsn(INVOKEVIRTUAL, PROCESSOR, "send", "(JII)V", false);
    }

    private void pushSlot(int slot) {
        if (slot == MicroOp.ZERO) {
            method.visitInsn(LCONST_0);
        } else {
            method.visitVarInsn(ALOAD, SLOTS_LOCAL);
            method.visitLdcInsn(slot);
            method.visitInsn(LALOAD);
        }
    }

    private void pushField(String name) {
        method.visitVarInsn(ALOAD, PROCESSOR_LOCAL);
        method.visitFieldInsn(GETFIELD, PROCESSOR, name, "J");
    }

    private void pushConstant(Object value, Class<?> declared) {
        Constant constant = new Constant(value, declared);
        if (!constants.contains(constant)) {
            constants.add(constant);
        }
        method.visitFieldInsn(GETSTATIC, CLASS, "c" + constants.indexOf(constant), Type.getDescriptor(declared));
    }

    private void writeInitialisers() {
        MethodVisitor constructor = type.visitMethod(0, "<init>", "()V", null, null);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitMethodInsn(INVOKESPECIAL, Type.getInternalName(Engine.Block.class), "<init>", "()V", false);
        constructor.visitInsn(RETURN);
        constructor.visitMaxs(0, 0);

        String handles = Type.getInternalName(MethodHandles.class);
        String lookup = Type.getDescriptor(MethodHandles.Lookup.class);
        MethodVisitor initialiser = type.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
        for (int i = 0; i < constants.size(); i++) {
            Type declared = Type.getType(constants.get(i).type());
            type.visitField(ACC_STATIC | ACC_FINAL, "c" + i, declared.getDescriptor(), null, null);
            initialiser.visitMethodInsn(INVOKESTATIC, handles, "lookup", "()" + lookup, false);
            initialiser.visitLdcInsn("_");
            initialiser.visitLdcInsn(declared);
            initialiser.visitLdcInsn(i);
            initialiser.visitMethodInsn(
                    INVOKESTATIC,
                    handles,
                    "classDataAt",
                    "(" + lookup + "Ljava/lang/String;Ljava/lang/Class;I)Ljava/lang/Object;",
                    false);
            initialiser.visitTypeInsn(CHECKCAST, declared.getInternalName());
            initialiser.visitFieldInsn(PUTSTATIC, CLASS, "c" + i, declared.getDescriptor());
        }
        initialiser.visitInsn(RETURN);
        initialiser.visitMaxs(0, 0);
    }
}
