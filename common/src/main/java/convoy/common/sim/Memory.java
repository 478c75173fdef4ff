package convoy.common.sim;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.program.Bits;
import convoy.common.program.Program;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One address space. Pages appear when first written, since machines declare far more memory than programs use. */
public final class Memory {
    /** Hears of a store before it is done. */
    interface Watcher {
        void beforeStore(long address, int units);
    }

    private static final int PAGE_BITS = 16;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;
    private static final int MAX_PAGES_IN_USE = 1 << 14;
    static final long MAX_ADDRESS = 0xFFFF_FFFFL;
    private static final byte[] UNTOUCHED = new byte[1 << PAGE_BITS];
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);

    private final AddressSpace space;
    private final long first;
    private final long last;
    private final int unitBits;
    private final int unitBytes;
    private final byte[][] pages;
    private int pagesInUse;
    private long reserved;
    private long firstWritable;
    private @Nullable Watcher watcher;

    Memory(AddressSpace space) {
        if (space.width() > 32) {
            throw new ConvoyException(
                    "address space '" + space.name() + "' has units wider than 32 bits, which cannot be simulated");
        }
        this.space = space;
        first = space.minAddress();
        firstWritable = first;
        last = Math.min(space.maxAddress(), MAX_ADDRESS);
        unitBits = space.width();
        unitBytes = Bits.unitBytes(space);
        pages = new byte[(int) (((last + 1) * unitBytes) >> PAGE_BITS) + 1][];
        Arrays.fill(pages, UNTOUCHED);
    }

    public int unitBits() {
        return unitBits;
    }

    /** Reads {@code units} addressable units, of at most 64 bits together, as an unsigned number. */
    public long read(long address, int units, boolean littleEndian) {
        checkRange(address, units);
        if (unitBits == 8 && units == 4 && (address & 3) == 0) {
            int word = (int) INTS.get(pages[(int) (address >> PAGE_BITS)], (int) address & PAGE_MASK);
            return Integer.toUnsignedLong(littleEndian ? word : Integer.reverseBytes(word));
        }
        if (unitBits == 8 && units == 1) {
            return pages[(int) (address >> PAGE_BITS)][(int) address & PAGE_MASK] & 0xFF;
        }
        if (unitBits == 8 && units == 2 && (address & 1) == 0) {
            short half = (short) SHORTS.get(pages[(int) (address >> PAGE_BITS)], (int) address & PAGE_MASK);
            return Short.toUnsignedLong(littleEndian ? half : Short.reverseBytes(half));
        }
        return readUnits(address, units, littleEndian);
    }

    private long readUnits(long address, int units, boolean littleEndian) {
        long value = 0;
        for (int i = 0; i < units; i++) {
            value = value << unitBits | unit(address + (littleEndian ? units - 1 - i : i));
        }
        return value;
    }

    void write(long address, int units, boolean littleEndian, long value) {
        if (address < firstWritable || address > last - units + 1) {
            refuseOrReport(address, units);
        }
        if (unitBits == 8 && units == 4 && (address & 3) == 0) {
            INTS.set(
                    writablePage(address),
                    (int) address & PAGE_MASK,
                    littleEndian ? (int) value : Integer.reverseBytes((int) value));
            return;
        }
        if (unitBits == 8 && units == 1) {
            setByte(address, value);
        } else {
            writeUnits(address, units, littleEndian, value);
        }
    }

    private void writeUnits(long address, int units, boolean littleEndian, long value) {
        long rest = value;
        for (int i = 0; i < units; i++) {
            long start = (address + (littleEndian ? i : units - 1 - i)) * unitBytes;
            for (int b = 0; b < unitBytes; b++) {
                setByte(start + b, (rest & Bits.mask(unitBits)) >> (8 * (unitBytes - 1 - b)));
            }
            rest >>>= unitBits;
        }
    }

    /** Sends every store down the path of the refused ones, so that a run without a watcher pays nothing. */
    void watch(Watcher stores) {
        watcher = stores;
        firstWritable = Long.MAX_VALUE;
    }

    private void refuseOrReport(long address, int units) {
        if (watcher == null || address < Math.max(first, reserved) || address > last - units + 1) {
            throw address >= 0 && address < reserved ? throughNull(address) : outside(address);
        }
        watcher.beforeStore(address, units);
    }

    /** Takes a store below an address for one through a null pointer. */
    void reserve(long end) {
        reserved = end;
        firstWritable = Math.max(first, end);
    }

    void initialise(Program.DataSection section) {
        byte[] image = section.image();
        if (image == null || image.length == 0) {
            return;
        }
        if (section.start() < first || section.start() + section.length() - 1 > last) {
            throw new ConvoyException("the program's data at " + section.start() + " to "
                    + (section.start() + section.length() - 1) + " lies outside " + extent());
        }
        for (int i = 0; i < image.length; i++) {
            setByte(section.start() * unitBytes + i, image[i]);
        }
    }

    private long unit(long address) {
        long value = 0;
        for (long at = address * unitBytes; at < (address + 1) * unitBytes; at++) {
            value = value << 8 | (pages[(int) (at >> PAGE_BITS)][(int) at & PAGE_MASK] & 0xFF);
        }
        return value;
    }

    private void setByte(long at, long value) {
        writablePage(at)[(int) at & PAGE_MASK] = (byte) value;
    }

    private byte[] writablePage(long at) {
        byte[] page = pages[(int) (at >> PAGE_BITS)];
        return page != UNTOUCHED ? page : newPage((int) (at >> PAGE_BITS));
    }

    private byte[] newPage(int number) {
        if (++pagesInUse > MAX_PAGES_IN_USE) {
            throw Fault.ofMemory("the program writes to more than 1 GiB of " + extent());
        }
        pages[number] = new byte[1 << PAGE_BITS];
        return pages[number];
    }

    void checkRange(long address, int units) {
        if (address < first || address > last - units + 1) {
            throw outside(address);
        }
    }

    private Fault throughNull(long address) {
        return Fault.ofStore("store through a null pointer, to address " + address + " of '" + space.name() + "'");
    }

    private Fault outside(long address) {
        return Fault.ofMemory("memory access at " + Long.toUnsignedString(address) + " is outside " + extent());
    }

    private String extent() {
        return "address space '" + space.name() + "' (" + first + " to " + last + ")";
    }
}
