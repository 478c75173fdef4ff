package convoy.backend;

import convoy.backend.plugin.Bank;
import convoy.backend.plugin.Convention;
import convoy.backend.plugin.Guards;
import convoy.backend.plugin.Immediates;
import convoy.backend.plugin.Implementation;
import convoy.backend.plugin.Network;
import convoy.backend.plugin.Target;
import convoy.backend.plugin.TargetBuilder;
import convoy.backend.plugin.TargetTables;
import convoy.common.codec.RecordCodec;
import convoy.common.job.JobCodec;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Bus;
import convoy.common.machine.ControlUnit;
import convoy.common.machine.FunctionUnit;
import convoy.common.machine.Guard;
import convoy.common.machine.ImmediateUnit;
import convoy.common.machine.Machine;
import convoy.common.machine.Port;
import convoy.common.machine.RegisterFile;
import convoy.common.machine.Socket;
import convoy.common.machine.Template;
import convoy.common.machine.UnitOperation;
import convoy.common.operation.OperationSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that the backend derives from a machine alone. It is data: immutable, and stored as bytes. */
public final class Plugin {
    /** The stored form. The machine's flags are a list because the codec knows no sets. */
    record Stored(
            List<Machine.Flag> flags,
            List<Bus> buses,
            List<Socket> sockets,
            List<FunctionUnit> functionUnits,
            List<RegisterFile> registerFiles,
            List<AddressSpace> addressSpaces,
            @Nullable ControlUnit controlUnit,
            List<ImmediateUnit> immediateUnits,
            List<Template> templates,
            List<String> immediateSlots,
            byte[] operations,
            TargetTables tables) {}

    private static final RecordCodec CODEC = new RecordCodec(
            1,
            List.of(
                    Stored.class,
                    Bus.class,
                    Guard.OfRegister.class,
                    Guard.OfPort.class,
                    Socket.class,
                    Port.class,
                    FunctionUnit.class,
                    UnitOperation.class,
                    UnitOperation.Binding.class,
                    UnitOperation.ResourceUse.class,
                    UnitOperation.OperandUse.class,
                    ControlUnit.class,
                    RegisterFile.class,
                    ImmediateUnit.class,
                    Template.class,
                    Template.Slot.class,
                    AddressSpace.class,
                    TargetTables.class,
                    Network.class,
                    Bank.class,
                    Bank.Tap.class,
                    Implementation.class,
                    Immediates.class,
                    Immediates.Range.class,
                    Immediates.LongForm.class,
                    Guards.class,
                    Convention.class));

    private final Target target;

    private Plugin(Target target) {
        this.target = target;
    }

    /** Throws with the machine check's reasons if C cannot be compiled for the machine. */
    public static Plugin build(Machine machine, OperationSet operations) {
        return new Plugin(new TargetBuilder(machine, operations).target());
    }

    public static Plugin decode(byte[] bytes) {
        Stored stored = CODEC.decode(bytes, Stored.class);
        Machine machine = new Machine(
                Set.copyOf(stored.flags),
                stored.buses,
                stored.sockets,
                List.of(),
                stored.functionUnits,
                stored.registerFiles,
                stored.addressSpaces,
                stored.controlUnit,
                stored.immediateUnits,
                stored.templates,
                stored.immediateSlots);
        return new Plugin(new Target(machine, JobCodec.decode(stored.operations, OperationSet.class), stored.tables));
    }

    public byte[] encode() {
        Machine machine = target.machine();
        return CODEC.encode(new Stored(
                List.copyOf(machine.flags()),
                machine.buses(),
                machine.sockets(),
                machine.functionUnits(),
                machine.registerFiles(),
                machine.addressSpaces(),
                machine.controlUnit(),
                machine.immediateUnits(),
                machine.templates(),
                machine.immediateSlots(),
                JobCodec.encode(target.operations()),
                target.tables()));
    }

    /** All that {@link Backend#optimize} depends on, so that machines with equal profiles can share its result. */
    public String profile() {
        return IrProfile.of(target).toString();
    }

    Target target() {
        return target;
    }
}
