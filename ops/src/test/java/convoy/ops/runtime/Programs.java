package convoy.ops.runtime;

import convoy.common.program.Program;
import convoy.common.program.tpef.TpefReader;
import convoy.ops.compile.Request;
import convoy.ops.testing.TargetRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Small C programs, written out by tests of the library. */
final class Programs {
    private Programs() {}

    /** The text is line 2 of {@code main.c}, after the library's headers. {@code options} are separated by spaces. */
    static Request request(Path directory, Path machine, String options, String text) throws IOException {
        Files.writeString(directory.resolve("all.h"), """
                #include <assert.h>
                #include <complex.h>
                #include <errno.h>
                #include <math.h>
                #include <setjmp.h>
                #include <signal.h>
                #include <stdarg.h>
                #include <stdio.h>
                #include <stdlib.h>
                """);
        Path source = Files.writeString(directory.resolve("main.c"), "#include \"all.h\"\n" + text + "\n");
        List<String> arguments = new ArrayList<>(List.of(options.split(" ", -1)));
        arguments.addAll(List.of("-w", source.toString()));
        return TargetRunner.request(machine, arguments);
    }

    static Request request(Path directory, String options, String text) throws IOException {
        return request(directory, TargetRunner.exampleMachine("dsp"), options, text);
    }

    static Program compile(Request request) throws InterruptedException {
        byte[] tpef = TargetRunner.shared().compile(request).program();
        return TpefReader.read("the program", tpef, request.machine().machine());
    }

    static List<String> procedures(Request request) throws InterruptedException {
        return compile(request).procedures().stream()
                .map(Program.CodeLabel::name)
                .toList();
    }
}
