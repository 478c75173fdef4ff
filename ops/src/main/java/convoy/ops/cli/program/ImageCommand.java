package convoy.ops.cli.program;

import convoy.common.ConvoyException;
import convoy.common.io.UserFiles;
import convoy.common.machine.Machine;
import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.common.store.AtomicFile;
import convoy.common.store.FileFaults;
import convoy.hardware.encoding.Ambiguities;
import convoy.hardware.encoding.BemReader;
import convoy.hardware.encoding.BemWriter;
import convoy.hardware.encoding.BinaryEncoding;
import convoy.hardware.encoding.DefaultEncoding;
import convoy.hardware.encoding.InstructionFormat;
import convoy.hardware.image.Compression;
import convoy.hardware.image.ImageFiles;
import convoy.hardware.image.ImageFormat;
import convoy.ops.cli.console.CommandPart;
import convoy.ops.cli.console.Overwriting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code convoy image}. */
@Command(
        name = "image",
        mixinStandardHelpOptions = true,
        description = "Writes a program's instruction and data memory images, as OpenASIP's generatebits does.",
        footerHeading = "%nExample:%n",
        footer = "  convoy image -a examples/machines/dsp.adf program.tpef -o images --format hex")
public final class ImageCommand extends CommandPart implements Runnable {
    private static final int MAX_DATA_WIDTH = 4096;

    @Mixin
    private final MachineOption machineOption = new MachineOption();

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "DIR",
            description = "The directory to write to.")
    private Path directory = Path.of("");

    @Option(
            names = {"-f", "--format"},
            paramLabel = "NAME",
            description = "One of ${COMPLETION-CANDIDATES}. Default: ascii.")
    private ImageFormat format = ImageFormat.ASCII;

    @Option(names = "--data-format", paramLabel = "NAME", description = "Another format for the data images.")
    private @Nullable ImageFormat dataFormat;

    @Option(
            names = {"-w", "--data-width"},
            paramLabel = "UNITS",
            description = "Addressable units in a word of data memory. Default: 1.")
    private int dataWidth = 1;

    @Option(
            names = "--data-start",
            split = ",",
            paramLabel = "ADDRESS|SPACE,ADDRESS",
            hideParamSyntax = true,
            description = "The address at which all data images start, or those of the named spaces. Default: 0.")
    private List<String> dataStart = new ArrayList<>();

    @Option(
            names = {"-b", "--bem"},
            paramLabel = "M.bem",
            description = "The encoding. Default: the one that createbem gives.")
    private @Nullable Path bem;

    @Option(names = "--write-bem", description = "Also writes the encoding, named after the machine. Needs no program.")
    private boolean writeBem;

    @Option(
            names = "--compress",
            paramLabel = "KIND",
            description = "Dictionary compression, one of ${COMPLETION-CANDIDATES}. Default: none.")
    private Compression compression = Compression.NONE;

    @Option(
            names = {"-e", "--entity"},
            paramLabel = "NAME",
            description = "The processor's name in VHDL. Default: tta0.")
    private String entity = "tta0";

    @Parameters(paramLabel = "P.tpef", description = "The programs. Compressed ones share their dictionaries.")
    private List<Path> programFiles = new ArrayList<>();

    @Override
    public void run() {
        checkOptions();
        Machine machine = machineOption.read();
        BinaryEncoding encoding =
                bem == null ? DefaultEncoding.of(machine) : BemReader.read(bem.toString(), UserFiles.read(bem));
        checkEncoding(machine, encoding);
        Map<String, byte[]> files = new LinkedHashMap<>();
        if (!programFiles.isEmpty()) {
            var options = new ImageFiles.Options(
                    format,
                    dataFormat == null ? format : dataFormat,
                    dataWidth,
                    dataStarts(machine),
                    compression,
                    entity);
            files.putAll(ImageFiles.of(machine, encoding, programs(machine), options));
        }
        if (writeBem) {
            files.put(ImageFiles.stem(name(machineOption.path())) + ".bem", BemWriter.write(encoding));
        }
        for (String name : files.keySet()) {
            Overwriting.refuse(
                    command(),
                    Stream.concat(
                            programFiles.stream(),
                            Stream.of(machineOption.path(), bem).filter(Objects::nonNull)),
                    directory.resolve(name));
        }
        FileFaults.createDirectories(directory);
        files.forEach((name, content) -> AtomicFile.write(directory.resolve(name), content));
    }

    private void checkOptions() {
        if (programFiles.isEmpty() && !writeBem) {
            throw wrong("Name a program, or give --write-bem");
        }
        if (dataWidth < 1 || dataWidth > MAX_DATA_WIDTH) {
            throw wrong("--data-width must be from 1 to " + MAX_DATA_WIDTH);
        }
        if (!entity.matches("[A-Za-z][A-Za-z0-9_]*") || entity.endsWith("_") || entity.contains("__")) {
            throw wrong("--entity must be a VHDL identifier, not '" + entity + "'");
        }
    }

    private void checkEncoding(Machine machine, BinaryEncoding encoding) {
        Path origin = bem == null ? machineOption.path() : bem;
        try {
            for (String ambiguity : Ambiguities.of(InstructionFormat.of(machine, encoding))) {
                commandLine()
                        .getErr()
                        .println(origin + ": warning: " + ambiguity
                                + ", so no processor can decode this encoding; give each of them a socket of its own");
            }
        } catch (ConvoyException e) {
            throw new ConvoyException(origin + ": " + e.getMessage(), e);
        }
    }

    private SortedMap<String, Program> programs(Machine machine) {
        SortedMap<String, Program> programs = new TreeMap<>();
        for (Path file : programFiles) {
            Program program = TpefReader.read(file, machine);
            if (programs.put(name(file), program) != null) {
                throw wrong("Two programs are named " + name(file) + ", and so would their images be");
            }
        }
        return programs;
    }

    private Map<String, Long> dataStarts(Machine machine) {
        Map<String, Long> starts = new HashMap<>();
        if (dataStart.size() == 1) {
            machine.addressSpaces().forEach(space -> starts.put(space.name(), address(dataStart.get(0))));
            return starts;
        }
        if (dataStart.size() % 2 != 0) {
            throw wrong("--data-start takes one address, or pairs of a space and an address");
        }
        for (int i = 0; i < dataStart.size(); i += 2) {
            if (machine.addressSpace(dataStart.get(i)).isEmpty()) {
                throw wrong("--data-start: the machine has no address space '" + dataStart.get(i) + "'");
            }
            starts.put(dataStart.get(i), address(dataStart.get(i + 1)));
        }
        return starts;
    }

    private long address(String text) {
        if (!text.matches("\\d{1,18}|0[xX]\\p{XDigit}{1,15}")) {
            throw wrong("--data-start: '" + text + "' is not an address");
        }
        return text.matches("\\d+") ? Long.parseLong(text) : Long.decode(text);
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
