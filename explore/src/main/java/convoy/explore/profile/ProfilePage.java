package convoy.explore.profile;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import convoy.common.machine.Machine;
import convoy.common.program.Instruction;
import convoy.common.program.Move;
import convoy.common.program.Notation;
import convoy.common.program.Terminal;
import convoy.common.sim.Profile;
import convoy.explore.profile.CallProfile.Call;
import convoy.explore.profile.CallProfile.Flame;
import convoy.explore.profile.CallProfile.FunctionCost;
import convoy.explore.profile.Places.Function;
import convoy.explore.profile.Places.Line;
import convoy.explore.report.SinglePage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A profile as one page that needs no other file. Its script draws it from JSON, and inserts names only as text. */
public final class ProfilePage {
    private static final String RESOURCES = "convoy/explore/profile/";
    private static final List<String> SCRIPTS =
            List.of("flame.js", "functions.js", "source.js", "schedule.js", "page.js");

    /** Boxes below this part of the cycles are left out, which bounds the page. */
    private static final double SMALLEST_BOX = 1e-4;

    private static final int MAX_FLAME_DEPTH = 200;
    private static final int MAX_LOOP_ROWS = 500;

    private final CallProfile profile;
    private final ObjectNode data = JsonNodeFactory.instance.objectNode();
    private final Map<Function, Integer> functionIds = new HashMap<>();
    private final Map<String, Integer> fileIds = new LinkedHashMap<>();

    private ProfilePage(CallProfile profile) {
        this.profile = profile;
    }

    /**
     * Makes the page.
     *
     * @param usage of the same run
     * @param notes what a reader must know of the run, such as that it was cut short
     */
    public static byte[] of(
            CallProfile profile,
            Profile usage,
            Machine machine,
            String title,
            List<String> notes,
            SourceTexts sources) {
        ProfilePage page = new ProfilePage(profile);
        page.data.put("title", title).put("cycles", profile.cycles());
        ArrayNode noted = page.data.putArray("notes");
        notes.forEach(noted::add);
        if (profile.tree.cyclesWithoutCallers() > 0) {
            noted.add("The callers of " + profile.tree.cyclesWithoutCallers() + " cycles are not known.");
        }
        ArrayNode buses = page.data.putArray("buses");
        machine.buses().forEach(bus -> buses.add(bus.name()));
        page.addCounts("busUse", usage.buses());
        page.addCounts("unitUse", usage.units());
        page.addFiles(sources);
        page.addFunctions();
        page.addBoxes(page.data.putArray("flame"), profile.flame, -1, 0);
        ArrayNode loops = page.data.putArray("loops");
        HotLoops.of(profile).forEach(loop -> page.addLoop(loops.addObject(), loop));
        return SinglePage.of(RESOURCES, SCRIPTS, page.data.toString());
    }

    private void addCounts(String field, List<Profile.Count> counts) {
        ArrayNode rows = data.putArray(field);
        counts.forEach(count -> rows.addObject().put("name", count.name()).put("count", count.count()));
    }

    /** The hottest first, since the room for sources is limited. */
    private void addFiles(SourceTexts sources) {
        Map<String, Long> cycles = new LinkedHashMap<>();
        profile.lines.forEach((line, cost) -> cycles.merge(line.file(), cost.cycles, Long::sum));
        ArrayNode files = data.putArray("files");
        for (Map.Entry<String, Long> file : CallProfile.descending(cycles.entrySet(), Map.Entry::getValue)) {
            fileIds.put(file.getKey(), fileIds.size());
            SourceTexts.Text text = sources.read(file.getKey());
            ObjectNode node = files.addObject().put("name", file.getKey()).put("note", text.note());
            text.lines().forEach(node.putArray("text")::add);
            node.putObject("lines");
        }
        profile.lines.forEach(
                (line, cost) -> lineNode(line).put("cycles", cost.cycles).put("total", cost.total));
        profile.emulation.forEach((cause, caused) -> {
            if (CallProfile.hasLine(cause)) {
                ObjectNode line = lineNode(cause.line());
                line.put("emulation", line.path("emulation").asLong() + caused.cycles);
                caused.routines.forEach(line.withArrayProperty("routines")::add);
            }
        });
    }

    private ObjectNode lineNode(Line line) {
        return data.get("files")
                .get(requireNonNull(fileIds.get(line.file())))
                .withObjectProperty("lines")
                .withObjectProperty(Integer.toString(line.number()));
    }

    private void addFunctions() {
        List<FunctionCost> costs = profile.functions();
        costs.forEach(cost -> functionIds.put(cost.function, functionIds.size()));
        ArrayNode functions = data.putArray("functions");
        ArrayNode calls = data.putArray("calls");
        for (FunctionCost cost : costs) {
            ObjectNode node = functions
                    .addObject()
                    .put("name", profile.nameOf(cost.function))
                    .put("total", cost.total)
                    .put("own", cost.own)
                    .put("calls", cost.calls())
                    .put("inlined", cost.isInlined())
                    .put("emulates", cost.emulates);
            Map<Line, Long> byLine = new LinkedHashMap<>(cost.ownByLine);
            for (Call call : cost.callees) {
                byLine.merge(call.site.caller().line(), call.cycles, Long::sum);
                ObjectNode edge = calls.addObject()
                        .put("caller", functionIds.get(cost.function))
                        .put("callee", functionIds.get(call.site.callee()))
                        .put("count", call.count)
                        .put("cycles", call.cycles);
                locate(edge, call.site.caller().line());
            }
            byLine.entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .ifPresent(hottest -> locate(node, hottest.getKey()));
        }
    }

    private void locate(ObjectNode node, Line line) {
        if (fileIds.containsKey(line.file())) {
            node.put("file", fileIds.get(line.file())).put("line", line.number());
        }
    }

    /** In preorder, each with the index of its caller's box. */
    private void addBoxes(ArrayNode boxes, Flame caller, int callerIndex, int depth) {
        for (Map.Entry<Function, Flame> callee :
                CallProfile.descending(caller.callees.entrySet(), each -> each.getValue().total)) {
            Flame box = callee.getValue();
            if (box.total >= SMALLEST_BOX * profile.cycles() && depth < MAX_FLAME_DEPTH) {
                boxes.addObject()
                        .put("caller", callerIndex)
                        .put("function", functionIds.get(callee.getKey()))
                        .put("total", box.total)
                        .put("inlined", box.inlined);
                addBoxes(boxes, box, boxes.size() - 1, depth + 1);
            }
        }
    }

    private void addLoop(ObjectNode node, HotLoops.Loop loop) {
        node.put("function", profile.nameOf(profile.places.functionAt(loop.first())))
                .put("cycles", loop.cycles())
                .put("passes", loop.passes());
        int[] addresses = IntStream.rangeClosed(loop.first(), loop.last())
                .filter(address -> profile.executions[address] > 0)
                .toArray();
        node.put("length", addresses.length);
        ArrayNode rows = node.putArray("rows");
        for (int i = 0; i < Math.min(addresses.length, MAX_LOOP_ROWS); i++) {
            addInstruction(rows.addObject(), addresses[i]);
        }
    }

    private void addInstruction(ObjectNode row, int address) {
        Instruction instruction = profile.program.instructions().get(address);
        ArrayNode moves = row.put("address", address)
                .put("runs", profile.executions[address])
                .putArray("moves");
        for (Move move : instruction.moves()) {
            ObjectNode cell = moves.addObject().put("bus", move.bus()).put("text", Notation.of(move));
            if (move.destination() instanceof Terminal.UnitPort port && port.operation() != null) {
                cell.put("triggers", port.unit());
            }
            Move.SourceLine line = move.line();
            if (line != null) {
                locate(cell, new Line(line.file(), line.line()));
            }
        }
        ArrayNode immediates = row.putArray("immediates");
        instruction
                .immediates()
                .forEach(each -> immediates.add(Notation.of(each.value()) + " -> " + Notation.of(each.destination())));
    }
}
