package convoy.common.sim;

import convoy.common.ConvoyException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds and runs the users' {@link OperationBehaviour} classes. */
final class Behaviours {
    private record Store(long address, int units, long value) {}

    private final Processor processor;
    private final boolean littleEndian;
    private final Map<String, List<OperationBehaviour>> byUnit = new HashMap<>();

    Behaviours(Processor processor, boolean littleEndian) {

        this.processor = processor;
        this.littleEndian = littleEndian;
    }

    Optional<OperationBehaviour> find(String unit, String operation) {
        try {
            return byUnit
                    .computeIfAbsent(
                            unit,
                            key ->
                                    ServiceLoader.load(OperationBehaviour.class, Behaviours.class.getClassLoader())
                                            .stream()
                                            .map(ServiceLoader.Provider::get)
                                            .toList())
                    .stream()
                    .filter(behaviour -> behaviour.operations().contains(operation))
                    .findFirst();
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new ConvoyException("cannot load an operation behaviour: " + e.getMessage(), e);
        }
    }

    /** One place in the program where a behaviour runs, between fixed slots. */
    final class Call implements OperationBehaviour.Context {
        private final OperationBehaviour behaviour;
        private final String operation;
        private final @Nullable Memory memory;
        private final int[] inputSlots;
        private final int[] outputSlots;
        private final List<Store> stores = new ArrayList<>();

        Call(
                OperationBehaviour behaviour,
                String operation,
                @Nullable Memory memory,
                int[] inputSlots,
                int[] outputSlots) {
            this.behaviour = behaviour;
            this.operation = operation;
            this.memory = memory;
            this.inputSlots = inputSlots;
            this.outputSlots = outputSlots;
        }

        long trigger() {
            long[] inputs = new long[inputSlots.length];
            Arrays.setAll(inputs, i -> processor.slots[inputSlots[i]]);
            long[] outputs = new long[outputSlots.length];
            try {
                behaviour.trigger(operation, inputs, outputs, this);
            } catch (RuntimeException e) {
                throw new Fault(operation + ": " + (e instanceof Fault ? e.getMessage() : e.toString()));
            }
            for (int i = 0; i < outputs.length; i++) {
                processor.slots[outputSlots[i]] = outputs[i];
            }
            return 0;
        }

        long commit() {
            stores.forEach(store -> memory().write(store.address(), store.units(), littleEndian, store.value()));
            stores.clear();
            return 0;
        }

        @Override
        public long cycle() {
            return processor.cycle;
        }

        @Override
        public long load(long address, int units) {
            return memory().read(address, units, littleEndian);
        }

        @Override
        public void store(long address, int units, long value) {
            memory().checkRange(address, units);
            stores.add(new Store(address, units, value));
        }

        private Memory memory() {
            if (memory == null) {
                throw new Fault("the unit has no address space");
            }
            return memory;
        }
    }
}
