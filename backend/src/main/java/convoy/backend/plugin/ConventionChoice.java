package convoy.backend.plugin;

import static java.util.Objects.requireNonNull;

import convoy.common.machine.Machine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives the registers their roles. */
final class ConventionChoice {
    private static final int MAX_ARGUMENTS = 6;

    /** With this few registers, it is worth a transit register not to lose one to spill addresses. */
    private static final int FEW_REGISTERS = 8;

    /** Three fifths of the registers are caller-saved, rounded up: most calls go to leaves, which then save nothing. */
    private static final double CALLER_SAVED_SHARE = 3.0 / 5;

    /** A function with inline assembly or {@code setjmp} saves every one, so a larger file must not bring more. */
    private static final int MAX_CALLEE_SAVED = 24;

    private final Machine machine;
    private final Network network;
    private final Bank[] banks;
    private final List<Implementation> implementations;
    private final Immediates immediates;
    private final Guards guards;

    ConventionChoice(
            Machine machine,
            Network network,
            List<Implementation> implementations,
            Immediates immediates,
            Guards guards) {
        this.machine = machine;
        this.network = network;
        this.banks = network.banks();
        this.implementations = implementations;
        this.immediates = immediates;
        this.guards = guards;
    }

    Convention choose(int returnAddress) {
        List<Deque<Integer>> free = new ArrayList<>();
        int total = 0;
        for (int file : network.files()) {
            free.add(generalRegisters(banks[file]));
            total += free.get(free.size() - 1).size();
        }
        long transitFiles = transitFiles(total < FEW_REGISTERS);
        boolean portsHold = implementations.stream()
                .flatMapToInt(each -> IntStream.concat(Arrays.stream(each.inputs()), Arrays.stream(each.outputs())))
                .allMatch(bank -> banks[bank].holds() || banks[bank].kind() == Bank.Kind.TRIGGER);
        // Operands that must arrive together may each have to wait in a transit register.
        int perFile = portsHold ? 1 : 2;
        List<Integer> transit = new ArrayList<>();
        for (int i = 0; i < free.size(); i++) {
            for (int n = 0; n < perFile && (!portsHold || (transitFiles >>> network.files()[i] & 1) != 0); n++) {
                Optional.ofNullable(free.get(i).pollLast()).ifPresent(transit::add);
            }
        }
        List<Integer> order = interleave(free);
        boolean bypasses = portsHold && !machine.writesBackResults() && isEnough(transitFiles, true);
        int spare = bypasses ? 0 : 1;
        if (order.size() - spare < TargetBuilder.MIN_REGISTERS) {
            int[] none = {};
            return new Convention(0, 0, 0, none, none, none, none, array(transit), order.size() - spare, bypasses, 0);
        }
        int stackPointer = order.remove(0);
        // Besides the arguments, a call needs a register for its target, and one for its return address if the
        // machine's own call operation cannot be used.
        int overhead = 1
                + spare
                + (implementations.stream().anyMatch(each -> each.operation().equals("call")) ? 0 : 1);
        int callerSaved =
                Math.min(order.size() - 1, Math.max(2 + overhead, (int) Math.ceil(order.size() * CALLER_SAVED_SHARE)));
        callerSaved = Math.max(callerSaved, order.size() - MAX_CALLEE_SAVED);
        int arguments = Math.min(MAX_ARGUMENTS, callerSaved - overhead);
        return new Convention(
                stackPointer,
                order.get(order.size() - 1),
                returnAddress,
                array(order.subList(0, arguments)),
                array(order.subList(0, Math.min(2, arguments))),
                array(order.subList(0, callerSaved)),
                array(order.subList(callerSaved, order.size())),
                array(transit),
                order.size() + 1 - spare,
                bypasses,
                machine.wordBits() / Byte.SIZE);
    }

    private Deque<Integer> generalRegisters(Bank file) {
        Deque<Integer> registers = new ArrayDeque<>();
        for (int i = machine.registerFiles().get(file.id()).zeroRegister() ? 1 : 0; i < file.size(); i++) {
            registers.add(file.first() + i);
        }
        Arrays.stream(guards.locations()).forEach(registers::remove);
        return registers;
    }

    /** Takes from the files in turn, nearest to the units first, so that every role is spread over them. */
    private List<Integer> interleave(List<Deque<Integer>> free) {
        List<Integer> order = new ArrayList<>();
        Map<Integer, Double> rank = new HashMap<>();
        for (Deque<Integer> file : free) {
            int position = 0;
            for (int register : file) {
                order.add(register);
                rank.put(register, (double) position++ / file.size());
            }
        }
        Map<Integer, Integer> distances = new HashMap<>();
        order.sort(Comparator.<Integer>comparingDouble(register -> requireNonNull(rank.get(register)))
                .thenComparingInt(
                        register -> distances.computeIfAbsent(network.bankOf()[register], this::distanceToUnits)));
        return order;
    }

    private int distanceToUnits(int file) {
        Map<String, Integer> nearest = new HashMap<>();
        for (Implementation each : implementations) {
            int distance = Arrays.stream(each.inputs())
                            .map(port -> network.hops()[file][port])
                            .sum()
                    + Arrays.stream(each.outputs())
                            .map(port -> network.hops()[port][file])
                            .sum();
            nearest.merge(each.operation(), distance * (each.operation().startsWith("add") ? 4 : 1), Math::min);
        }
        return nearest.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Starts from all files and drops those that no route depends on, the least connected first. */
    private long transitFiles(boolean withBypasses) {
        long chosen =
                Arrays.stream(network.files()).mapToLong(file -> 1L << file).sum();
        List<Integer> files = Arrays.stream(network.files())
                .boxed()
                .sorted(Comparator.comparingInt(
                        file -> Long.bitCount(banks[file].readBuses()) + Long.bitCount(banks[file].writeBuses())))
                .toList();
        for (int file : files) {
            chosen &= isEnough(chosen & ~(1L << file), withBypasses) ? ~(1L << file) : -1;
        }
        return chosen;
    }

    private boolean isEnough(long transit, boolean withBypasses) {
        Set<Long> files = new LinkedHashSet<>();
        Set<Long> everything = new LinkedHashSet<>();
        for (int file : network.files()) {
            files.add(banks[file].writeBuses());
            addGuarded(everything, banks[file], guards.writesIfTrue(), guards.writesIfFalse());
        }
        everything.addAll(files);
        for (Implementation each : implementations) {
            Arrays.stream(each.inputs()).forEach(port -> everything.add(banks[port].writeBuses()));
            if (each.operation().equals("jump")) {
                addGuarded(everything, banks[each.inputs()[0]], guards.jumpsIfTrue(), guards.jumpsIfFalse());
            }
        }
        for (Bank bank : banks) {
            boolean guard = Arrays.stream(guards.locations())
                    .anyMatch(location -> network.bankAt(location).id() == bank.id());
            if ((guard || bank.kind() == Bank.Kind.RETURN_ADDRESS) && bank.writeBuses() != 0) {
                everything.add(bank.writeBuses());
            }
        }
        Set<Long> lasting = Reach.lastingSources(banks, network.files(), immediates);
        for (long source : Reach.sources(banks, network.files(), implementations, immediates)) {
            long reached = Reach.closure(banks, source, transit);
            long atBest = Reach.closure(
                    banks,
                    source,
                    Arrays.stream(network.files()).mapToLong(file -> 1L << file).sum());
            for (long destination : withBypasses || lasting.contains(source) ? everything : files) {
                if ((reached & destination) == 0 && (atBest & destination) != 0) {
                    return false;
                }
            }
        }
        return true;
    }

    private void addGuarded(Set<Long> destinations, Bank bank, boolean ifTrue, boolean ifFalse) {
        if (ifTrue) {
            destinations.add(bank.writeBuses() & guards.trueBuses());
        }
        if (ifFalse) {
            destinations.add(bank.writeBuses() & guards.falseBuses());
        }
    }

    private static int[] array(List<Integer> list) {
        return list.stream().mapToInt(Integer::intValue).toArray();
    }
}
