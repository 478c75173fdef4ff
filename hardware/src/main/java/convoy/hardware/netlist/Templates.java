package convoy.hardware.netlist;

import convoy.common.OwnFiles;
import freemarker.template.Configuration;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;

/** The FreeMarker templates and fixed texts under {@code convoy/hardware/verilog}. */
public final class Templates {
    private static final String DIRECTORY = "convoy/hardware/verilog";
    private static final Configuration FREEMARKER = configuration();

    private Templates() {}

    private static Configuration configuration() {
        Configuration configuration = new Configuration(Configuration.VERSION_2_3_34);
        configuration.setClassForTemplateLoading(Templates.class, "/" + DIRECTORY);
        configuration.setDefaultEncoding("UTF-8");
        configuration.setLocale(Locale.ROOT);
        configuration.setLocalizedLookup(false);
        configuration.setNumberFormat("c");
        configuration.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
        configuration.setLogTemplateExceptions(false);
        configuration.addAutoInclude("macros.ftl");
        return configuration;
    }

    public static String fill(String name, Map<String, ?> model) {
        StringWriter text = new StringWriter();
        try {
            FREEMARKER.getTemplate(name + ".ftl").process(model, text);
        } catch (IOException | TemplateException e) {
            throw new IllegalStateException("cannot fill the template " + name, e);
        }
        return text.toString();
    }

    public static String resource(String name) {
        return new String(OwnFiles.read(DIRECTORY + "/" + name).orElseThrow(), StandardCharsets.UTF_8);
    }
}
