package convoy.backend.plugin;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which buses a value can get onto when it may rest only in certain register files. */
final class Reach {
    private Reach() {}

    /** {@code transit} has a bit for each bank that the value may pass through; files are the first banks. */
    static long closure(Bank[] banks, long buses, long transit) {
        long reached = buses;
        for (long before = 0; before != reached; ) {
            before = reached;
            for (long rest = transit; rest != 0; rest &= rest - 1) {
                Bank file = banks[Long.numberOfTrailingZeros(rest)];
                reached |= (file.writeBuses() & reached) != 0 ? file.readBuses() : 0;
            }
        }
        return reached;
    }

    /** Whether any value that code can hold, wherever it is, can get onto one of the buses. */
    static boolean fromEverywhere(
            Network network, List<Implementation> implementations, Immediates immediates, long transit, long buses) {
        for (long source : sources(network.banks(), network.files(), implementations, immediates)) {
            if ((closure(network.banks(), source, transit) & buses) == 0) {
                return false;
            }
        }
        return true;
    }

    /** The buses on which each kind of value starts out. */
    static Set<Long> sources(Bank[] banks, int[] files, List<Implementation> implementations, Immediates immediates) {
        Set<Long> sources = lastingSources(banks, files, immediates);
        for (Implementation implementation : implementations) {
            for (int output : implementation.outputs()) {
                sources.add(banks[output].readBuses());
            }
        }
        return sources;
    }

    /** The same, without results in ports. */
    static Set<Long> lastingSources(Bank[] banks, int[] files, Immediates immediates) {
        Set<Long> sources = new LinkedHashSet<>();
        for (int file : files) {
            sources.add(banks[file].readBuses());
        }
        for (Bank bank : banks) {
            if (bank.kind() == Bank.Kind.RETURN_ADDRESS) {
                sources.add(bank.readBuses());
            }
        }
        for (long extreme :
                new long[] {immediates.general().min(), immediates.general().max()}) {
            long buses = immediates.shortBuses(Math.min(extreme, 0), Math.max(extreme, 0));
            for (Immediates.LongForm form : immediates.longForms()) {
                boolean fits = form.range().covers(Math.min(extreme, 0), Math.max(extreme, 0), immediates.wordBits());
                buses |= fits ? banks[form.bank()].readBuses() : 0;
            }
            sources.add(buses);
        }
        return sources;
    }
}
