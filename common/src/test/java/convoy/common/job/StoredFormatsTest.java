package convoy.common.job;

import static org.assertj.core.api.Assertions.assertThat;

import convoy.common.cluster.message.Assignment;
import convoy.common.cluster.message.JobRequest;
import convoy.common.cluster.message.JobStatus;
import convoy.common.cluster.message.Messages;
import convoy.common.cluster.message.Parcel;
import convoy.common.cluster.message.Report;
import convoy.common.cluster.message.TimelinePage;
import convoy.common.cluster.message.Withdrawal;
import convoy.common.cluster.message.WorkerInfo;
import convoy.common.codec.Superseded;
import convoy.common.machine.Guard;
import convoy.common.measure.Outcome;
import convoy.common.operation.Dag;
import convoy.common.program.Constant;
import convoy.common.program.ObjectFile;
import convoy.common.program.Terminal;
import convoy.common.store.BlobRef;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Proves that this release reads what each earlier one stored, and writes it back unchanged. A release's file holds, for each format, the type, the
 * bytes of a sample, and the sample's values. With {@code -Dconvoy.fixtures=VERSION} the test first writes that file.
 */
class StoredFormatsTest {
    private static final Path FIXTURES =
            Path.of(System.getProperty("convoy.root"), "common/src/test/resources/convoy/common/job/stored");

    private static final List<Class<?>> MESSAGES = List.of(
            JobRequest.class,
            JobStatus.class,
            Assignment.class,
            Report.class,
            Parcel.class,
            BlobRef.class,
            WorkerInfo.class,
            Withdrawal.class,
            TimelinePage.class);
    private static final List<Class<?>> BLOBS = List.of(
            Job.class,
            JobResult.class,
            Task.class,
            TaskResult.class,
            StepOutput.class,
            Outcome.class,
            ObjectFile.class,
            Terminal.class,
            Constant.class,
            Guard.class,
            Dag.Argument.class);

    /** Bytes name a type by its id, so its name may change. The samples keep the names that they were written with. */
    private static final Map<String, String> RENAMED = Map.of(
            "convoy.common.cluster.message.Request$Submit", JobRequest.Submit.class.getName(),
            "convoy.common.cluster.message.Request$Cancel", JobRequest.Cancel.class.getName(),
            "convoy.common.job.Task", "convoy.common.job.FlatTask");

    private int next;

    @Test
    void everyReleasesSamplesStillMeanTheSame() throws Exception {
        String release = System.getProperty("convoy.fixtures");
        if (release != null) {
            Files.writeString(Files.createDirectories(FIXTURES).resolve(release + ".txt"), samples());
        }
        try (Stream<Path> files = Files.list(FIXTURES)) {
            assertThat(files).isNotEmpty().allSatisfy(file -> {
                for (String sample : Files.readString(file).split("\n\n", -1)) {
                    check(sample.lines().toList());
                }
            });
        }
    }

    private static void check(List<String> lines) throws ReflectiveOperationException {
        Class<?> type = Class.forName(RENAMED.getOrDefault(lines.get(0), lines.get(0)));
        byte[] bytes = Base64.getDecoder().decode(lines.get(1));
        Object value = isMessage(type) ? Messages.decode(bytes, type) : JobCodec.decode(bytes, type);
        assertThat(describe("", value))
                .as("%s: see docs/cluster-internals.md on stored formats", type)
                .containsAll(lines.stream()
                        .skip(2)
                        .map(line -> line.replace(".sizeClass.", ".codeModel."))
                        .toList());
        if (!(value instanceof Superseded)) {
            assertThat(isMessage(type) ? Messages.encode(value) : JobCodec.encode(value))
                    .as("%s: declare each new component with RecordIds.added or RecordIds.required", type)
                    .isEqualTo(bytes);
        }
    }

    private static boolean isMessage(Class<?> type) {
        return MESSAGES.stream().anyMatch(message -> message.isAssignableFrom(type));
    }

    private String samples() throws ReflectiveOperationException {
        StringJoiner text = new StringJoiner("\n\n", "", "\n");
        for (Class<?> root : Stream.concat(MESSAGES.stream(), BLOBS.stream()).toList()) {
            for (Class<?> type : root.isSealed() ? root.getPermittedSubclasses() : new Class<?>[] {root}) {
                next = 0;
                Object value = sample(type);
                byte[] bytes = isMessage(type) ? Messages.encode(value) : JobCodec.encode(value);
                text.add(type.getName() + "\n" + Base64.getEncoder().encodeToString(bytes) + "\n"
                        + String.join("\n", describe("", value)));
            }
        }
        return text.toString();
    }

    /** Neighbouring components get different values, so that swapping two is noticed. */
    private Object sample(Type declared) throws ReflectiveOperationException {
        if (declared instanceof ParameterizedType list) {
            return List.of(sample(list.getActualTypeArguments()[0]));
        }
        Class<?> type = (Class<?>) declared;
        if (type.isEnum()) {
            return type.getEnumConstants()[next++ % type.getEnumConstants().length];
        } else if (type.isInterface()) {
            return sample(type.getPermittedSubclasses()[0]);
        } else if (type.isRecord()) {
            List<Object> values = new ArrayList<>();
            for (RecordComponent component : type.getRecordComponents()) {
                values.add(sample(component.getGenericType()));
            }
            Class<?>[] parameters = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new);
            return type.getConstructor(parameters).newInstance(values.toArray());
        }
        int number = ++next;
        return switch (type.getSimpleName()) {
            case "String" -> "%016x".formatted(number);
            case "byte[]" -> new byte[] {(byte) number, -1};
            case "boolean" -> number % 2 == 0;
            case "double" -> number + 0.5;
            case "long" -> (Object) ((long) number << 33);
            default -> (Object) number;
        };
    }

    private static List<String> describe(String path, Object value) throws ReflectiveOperationException {
        List<String> lines = new ArrayList<>();
        if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                lines.addAll(describe(path + "." + component.getName(), accessor.invoke(value)));
            }
        } else if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                lines.addAll(describe(path + "[" + i + "]", list.get(i)));
            }
        } else {
            lines.add(path + " = "
                    + (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value));
        }
        return lines;
    }
}
