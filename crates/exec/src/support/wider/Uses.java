import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;

/**
 * Knows the places in which a long can stand for an int.
 *
 * <p>That it compiles is not enough. With a long, {@code map.get(i)} would find nothing, and {@code
 * list.remove(i)} would look for a value. So any place that is not known here keeps its int.
 */
final class Uses {
    /** The library's methods that do the same with a long as with an int. */
    private static final Pattern SAME_WITH_LONG = Pattern.compile(
            "java\\.lang\\.Math\\.(min|max|abs|floorMod|floorDiv)"
                    + "|java\\.lang\\.String\\.(valueOf|format)"
                    + "|java\\.lang\\.String(Builder|Buffer)\\.append"
                    + "|java\\.io\\.Print(Stream|Writer)\\.(print|println|printf|format)");

    private final Source source;
    private final Declarations declarations;

    Uses(Source source, Declarations declarations) {
        this.source = source;
        this.declarations = declarations;
    }

    /** Whether the int expression at this path may be a long there. */
    boolean takesLong(TreePath path) {
        Tree value = path.getLeaf();
        TreePath place = path.getParentPath();
        Tree parent = place.getLeaf();
        if (parent instanceof ParenthesizedTree) {
            return takesLong(place);
        } else if (parent instanceof BinaryTree) {
            // `>>>` treats a negative number as 32 bits.
            return parent.getKind() != Tree.Kind.UNSIGNED_RIGHT_SHIFT;
        } else if (parent instanceof CompoundAssignmentTree) {
            return isPrimitive(place);
        }
        switch (parent.getKind()) {
            case EXPRESSION_STATEMENT:
                return true;
            case TYPE_CAST:
                return isPrimitive(place);
            case CONDITIONAL_EXPRESSION:
                return source.kindOfType(place) == TypeKind.INT || isLongOrDouble(source.kindOfType(place));
            case VARIABLE:
                return holdsLong(place);
            case ASSIGNMENT:
                Tree target = ((AssignmentTree) parent).getVariable();
                return value == target || holdsLong(new TreePath(place, target));
            case RETURN:
                return returnsLong(place);
            case LAMBDA_EXPRESSION:
                return returnsNothing(place);
            case METHOD_INVOCATION:
                return takesLongArgument(place, ((MethodInvocationTree) parent).getArguments(), value);
            case NEW_CLASS:
                return takesLongArgument(place, ((NewClassTree) parent).getArguments(), value);
            default:
                return parent instanceof UnaryTree;
        }
    }

    /** Whether this declares a {@code var} that holds an int, and may hold a long. */
    boolean isWideVar(TreePath declaration) {
        VariableTree tree = (VariableTree) declaration.getLeaf();
        return tree.getInitializer() != null && declarations.isWide(element(declaration)) && !source.isWritten(tree.getType());
    }

    private boolean holdsLong(TreePath variable) {
        TypeKind kind = source.kindOfType(variable);
        if (variable.getLeaf().getKind() == Tree.Kind.ARRAY_ACCESS && kind == TypeKind.INT) {
            return declarations.widensArrays();
        }
        return isLongOrDouble(kind) || declarations.isWide(element(variable));
    }

    private boolean returnsLong(TreePath statement) {
        TreePath owner = statement;
        while (!(owner.getLeaf() instanceof MethodTree)) {
            if (owner.getLeaf() instanceof LambdaExpressionTree) {
                return false;
            }
            owner = owner.getParentPath();
        }
        ExecutableElement method = (ExecutableElement) element(owner);
        return declarations.isWide(method) || isLongOrDouble(method.getReturnType().getKind());
    }

    /** The body of such a lambda is a statement, which a cast would spoil. */
    private boolean returnsNothing(TreePath lambda) {
        Element type = source.task.getTypes().asElement(source.trees.getTypeMirror(lambda));
        List<? extends Element> members = source.task.getElements().getAllMembers((TypeElement) type);
        return ElementFilter.methodsIn(members).stream()
                .anyMatch(it -> it.getModifiers().contains(Modifier.ABSTRACT) && it.getReturnType().getKind() == TypeKind.VOID);
    }

    private boolean takesLongArgument(TreePath call, List<? extends Tree> arguments, Tree argument) {
        Element callee = element(call);
        if (!(callee instanceof ExecutableElement)) {
            return false;
        }
        ExecutableElement method = (ExecutableElement) callee;
        List<? extends VariableElement> parameters = method.getParameters();
        if (SAME_WITH_LONG.matcher(method.getEnclosingElement() + "." + method.getSimpleName()).matches()) {
            // With more arguments, as in `append(text, from, to)`, the ints are positions.
            return arguments.size() == 1 || method.isVarArgs() || method.getEnclosingElement().toString().endsWith("Math");
        }
        VariableElement parameter = parameters.get(Math.min(arguments.indexOf(argument), parameters.size() - 1));
        return declarations.isWide(parameter) || isLongOrDouble(parameter.asType().getKind());
    }

    private Element element(TreePath path) {
        return source.trees.getElement(path);
    }

    private boolean isPrimitive(TreePath path) {
        return source.kindOfType(path).isPrimitive();
    }

    private static boolean isLongOrDouble(TypeKind kind) {
        return kind == TypeKind.LONG || kind == TypeKind.DOUBLE;
    }
}
