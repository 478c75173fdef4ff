package convoy.backend.plugin;

import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.operation.Operation;
import convoy.common.operation.OperationSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Deals with ports that are too narrow for some addresses of their space. Such a machine is usable: the linker keeps a
 * program within what the ports reach.
 */
final class AddressPorts {
    /** With fewer addresses than this, not even the start-up code and its stack fit. */
    private static final int MIN_ADDRESSES = 32;

    private final Machine machine;
    private final OperationSet operations;
    private final Bank[] banks;

    AddressPorts(Machine machine, OperationSet operations, Bank[] banks) {
        this.machine = machine;
        this.operations = operations;
        this.banks = banks;
    }

    /** Keeps the compiler from choosing a unit where another with the same operation reaches more of the memory. */
    List<Implementation> preferringReach(List<Implementation> all) {
        return all.stream()
                .map(each -> narrowPort(each).isPresent() && all.stream().anyMatch(other -> outreaches(other, each))
                        ? each.onlyOnRequest()
                        : each)
                .toList();
    }

    private boolean outreaches(Implementation one, Implementation other) {
        return one.fullWidth()
                && one.operation().equals(other.operation())
                && one.space().equals(other.space())
                && reach(one) > reach(other);
    }

    private int reach(Implementation implementation) {
        return narrowPort(implementation).map(Bank::width).orElse(Long.SIZE);
    }

    /** The ports that every program needs and that reach too little for any. */
    List<String> problems(List<Implementation> chosen) {
        List<String> problems = new ArrayList<>();
        OperationNames names = OperationNames.of(machine);
        int bytes = machine.wordBits() / Byte.SIZE;
        List<String> essential = List.of(names.load(bytes, true), names.load(bytes, false), names.store(bytes));
        machine.dataSpace(0)
                .ifPresent(space -> chosen.stream()
                        .filter(each -> each.fullWidth()
                                && each.space().equals(space.name())
                                && essential.contains(each.operation()))
                        .flatMap(each -> narrowPort(each).stream())
                        .forEach(port -> check(port, space, problems)));
        machine.codeSpace().ifPresent(space -> {
            chosen.stream()
                    .filter(each -> each.operation().equals("jump"))
                    .forEach(each -> check(banks[each.inputs()[0]], space, problems));
            for (Bank bank : banks) {
                if (bank.kind() == Bank.Kind.RETURN_ADDRESS) {
                    check(bank, space, problems);
                }
            }
        });
        return problems;
    }

    private void check(Bank port, AddressSpace space, List<String> problems) {
        if (isNarrow(port, space) && (1L << port.width()) - space.minAddress() < MIN_ADDRESSES) {
            problems.add("port " + port.describe() + ": its " + port.width() + " bits reach too little of the address"
                    + " space " + space.name() + " for any program; make it " + neededBits(space) + " bits wide");
        }
    }

    private Optional<Bank> narrowPort(Implementation implementation) {
        List<Operation.Operand> inputs =
                operations.find(implementation.operation()).orElseThrow().inputs();
        return machine.addressSpace(implementation.space())
                .flatMap(space -> IntStream.range(0, inputs.size())
                        .filter(i -> inputs.get(i).isAddress())
                        .mapToObj(i -> banks[implementation.inputs()[i]])
                        .filter(port -> isNarrow(port, space))
                        .min(Comparator.comparingInt(Bank::width)));
    }

    private boolean isNarrow(Bank port, AddressSpace space) {
        return port.width() < neededBits(space);
    }

    private int neededBits(AddressSpace space) {
        return Math.min(space.addressBits(), machine.wordBits());
    }
}
