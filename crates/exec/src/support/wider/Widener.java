import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Rewrites a Java source so that it computes with long in place of int.
 *
 * <p>For example, {@code int s = a[i] * n;} becomes {@code long s = (long)(a[(int)(i)]) * n;}. The
 * compiler's own types say where a value must become an int again. The only argument is the file,
 * which is rewritten in place.
 */
public final class Widener {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);

    private Widener() {}

    public static void main(String[] arguments) throws IOException {
        String text = new String(Files.readAllBytes(Paths.get(arguments[0])), StandardCharsets.UTF_8);
        JavacTask task = task(text, diagnostic -> {});
        CompilationUnitTree unit = task.parse().iterator().next();
        task.analyze();
        Source source = new Source(text, task, unit);
        String wide = rewrite(source, true);
        // An int[] that comes from the library, as from IntStream.toArray, cannot become a long[].
        if (!compiles(wide)) {
            wide = rewrite(source, false);
        }
        Files.write(Paths.get(arguments[0]), wide.getBytes(StandardCharsets.UTF_8));
    }

    private static String rewrite(Source source, boolean widensArrays) {
        Edits edits = new Edits(source.text);
        Declarations declarations = new Declarations(source, widensArrays);
        declarations.widen(edits);
        new Expressions(source, declarations, edits).scan(source.unit, null);
        return edits.result() + Expressions.REMAINDER_CLASS;
    }

    private static boolean compiles(String text) throws IOException {
        boolean[] hasError = {false};
        task(text, it -> hasError[0] |= it.getKind() == Diagnostic.Kind.ERROR).analyze();
        return !hasError[0];
    }

    private static JavacTask task(String text, DiagnosticListener<JavaFileObject> listener) {
        JavaFileObject file = new SimpleJavaFileObject(URI.create("string:///Main.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoresErrors) {
                return text;
            }

            /** The public class may have any name. */
            @Override
            public boolean isNameCompatible(String name, Kind kind) {
                return !name.endsWith("-info");
            }
        };
        return (JavacTask) COMPILER.getTask(
                null, FILES, listener, Arrays.asList("-proc:none"), null, Collections.singleton(file));
    }
}
