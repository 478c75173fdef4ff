package convoy.hardware.image;

import convoy.common.ConvoyException;
import convoy.common.machine.AddressSpace;
import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.hardware.encoding.BinaryEncoding;
import convoy.hardware.encoding.InstructionEncoder;
import convoy.hardware.encoding.InstructionFormat;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;

/** Makes the files that {@code generatebits -d} writes. */
public final class ImageFiles {
    /**
     * How to write them.
     *
     * @param dataWidth addressable units in a word of data
     * @param dataStarts by address space, the address of its image's first word if that is not 0
     * @param entity the processor's name in VHDL
     */
    public record Options(
            ImageFormat instructionFormat,
            ImageFormat dataFormat,
            int dataWidth,
            Map<String, Long> dataStarts,
            Compression compression,
            String entity) {}

    private final Machine machine;
    private final Options options;
    private final Map<String, byte[]> files = new LinkedHashMap<>();

    private ImageFiles(Machine machine, Options options) {
        this.machine = machine;
        this.options = options;
    }

    /** The files by their names. The programs, given by their files' names, share any dictionaries. */
    public static Map<String, byte[]> of(
            Machine machine, BinaryEncoding encoding, SortedMap<String, Program> programs, Options options) {
        ImageFiles images = new ImageFiles(machine, options);
        int width = images.addInstructions(encoding, programs);
        programs.forEach(images::addData);
        for (String language : List.of("vhdl", "vh")) {
            images.add(
                    options.entity + "_imem_mau_pkg." + language,
                    ImageFormat.fill("imem_mau_pkg." + language, Map.of("entity", options.entity, "width", width)));
        }
        return images.files;
    }

    /** Returns the width of the instruction memory. */
    private int addInstructions(BinaryEncoding encoding, SortedMap<String, Program> programs) {
        InstructionEncoder encoder = new InstructionEncoder(InstructionFormat.of(machine, encoding));
        Map<String, List<BitSet>> code = new LinkedHashMap<>();
        programs.forEach((name, program) -> code.put(name, naming(name, () -> encode(encoder, program))));
        int width = encoding.width();
        if (options.compression != Compression.NONE) {
            Dictionaries dictionaries = new Dictionaries(
                    options.compression,
                    encoding,
                    code.values().stream().flatMap(List::stream).toList());
            code.replaceAll(
                    (name, words) -> words.stream().map(dictionaries::compress).toList());
            width = dictionaries.width();
            add("idecompressor.vhdl", dictionaries.decompressor(options.entity));
        }
        ImageFormat format = options.instructionFormat;
        for (Map.Entry<String, List<BitSet>> each : code.entrySet()) {
            add(
                    stem(each.getKey()) + format.instructionSuffix(),
                    format.write(Image.of(width, each.getValue()), true, options.entity));
        }
        return width;
    }

    private List<BitSet> encode(InstructionEncoder encoder, Program program) {
        AddressSpace space = machine.codeSpace()
                .orElseThrow(() -> new ConvoyException("the machine has no address space for instructions"));
        int count = program.instructions().size();
        if (count == 0) {
            throw new ConvoyException("the program has no instructions");
        }
        if (count - 1 > space.maxAddress() - space.minAddress()) {
            throw new ConvoyException(count + " instructions do not fit in '" + space.name() + "'");
        }
        return encoder.encode(program.instructions());
    }

    private void addData(String name, Program program) {
        ImageFormat format = options.dataFormat;
        for (AddressSpace space : machine.addressSpaces()) {
            if (space.equals(machine.codeSpace().orElse(null))
                    && DataImage.sections(program, space).isEmpty()) {
                continue;
            }
            int units = format == ImageFormat.BINARY ? 1 : options.dataWidth;
            long start = options.dataStarts.getOrDefault(space.name(), 0L);
            Image image = naming(name, () -> DataImage.of(machine, program, space, units, start));
            add(stem(name) + format.dataSuffix(space.name()), format.write(image, false, options.entity));
        }
    }

    private void add(String name, byte[] content) {
        if (files.put(name, content) != null) {
            throw new ConvoyException("two images would be named " + name);
        }
    }

    /** A file's name without its last extension. */
    public static String stem(String name) {
        return name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name;
    }

    private static <T> T naming(String program, Supplier<T> work) {
        try {
            return work.get();
        } catch (ConvoyException e) {
            throw new ConvoyException(program + ": " + e.getMessage(), e);
        }
    }
}
