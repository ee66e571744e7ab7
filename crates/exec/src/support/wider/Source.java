import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** A source's text, with what the compiler knows about it. */
final class Source {
    final String text;
    final JavacTask task;
    final Trees trees;
    final CompilationUnitTree unit;

    Source(String text, JavacTask task, CompilationUnitTree unit) {
        this.text = text;
        this.task = task;
        this.trees = Trees.instance(task);
        this.unit = unit;
    }

    int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    /** The compiler adds trees of its own, such as the type of a {@code var}. They have no text. */
    boolean isWritten(Tree tree) {
        return tree != null && start(tree) >= 0 && end(tree) > start(tree);
    }

    boolean isWordInt(Tree tree) {
        return isWritten(tree) && text.substring(start(tree), end(tree)).equals("int");
    }

    TypeKind kindOfType(TreePath path) {
        TypeMirror type = trees.getTypeMirror(path);
        return type == null ? TypeKind.NONE : type.getKind();
    }
}
