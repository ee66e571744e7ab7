import com.sun.source.tree.ArrayTypeTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;

/** Decides which variables, methods and arrays get long in place of int. */
final class Declarations extends TreePathScanner<Void, Void> {
    private final Source source;
    private final boolean widensArrays;
    /** What each word int declares, by its position. One word can declare several, as in {@code int n, a[]}. */
    private final Map<Integer, List<Element>> declared = new HashMap<>();
    private final Set<Integer> wordsOfArrays = new HashSet<>();
    /** The int variables that are declared with {@code var}. */
    private final Set<Element> vars = new HashSet<>();
    /** The variables and methods that must keep int. */
    private final Set<Element> kept = new HashSet<>();
    private final Set<Element> wide = new HashSet<>();

    Declarations(Source source, boolean widensArrays) {
        this.source = source;
        this.widensArrays = widensArrays;
    }

    void widen(Edits edits) {
        scan(source.unit, null);
        declared.forEach((position, elements) -> {
            boolean isKept = elements.stream().anyMatch(this::mustKeepInt);
            if (!isKept && (widensArrays || !wordsOfArrays.contains(position))) {
                edits.replace(position, position + "int".length(), "long");
                wide.addAll(elements);
            }
        });
        vars.stream().filter(it -> !mustKeepInt(it)).forEach(wide::add);
    }

    /** Whether a variable now holds a long, or a method now returns one. */
    boolean isWide(Element element) {
        return wide.contains(element);
    }

    boolean widensArrays() {
        return widensArrays;
    }

    private boolean mustKeepInt(Element element) {
        boolean isParameter = element.getKind() == ElementKind.PARAMETER;
        return kept.contains(element) || isParameter && kept.contains(element.getEnclosingElement());
    }

    private List<Element> declaredBy(Tree word) {
        return declared.computeIfAbsent(source.start(word), position -> new ArrayList<>());
    }

    private Element current() {
        return source.trees.getElement(getCurrentPath());
    }

    private void noteArrayOf(Tree type) {
        if (source.isWordInt(type)) {
            declaredBy(type);
            wordsOfArrays.add(source.start(type));
        }
    }

    @Override
    public Void visitArrayType(ArrayTypeTree tree, Void unused) {
        noteArrayOf(tree.getType());
        return super.visitArrayType(tree, unused);
    }

    @Override
    public Void visitNewArray(NewArrayTree tree, Void unused) {
        noteArrayOf(tree.getType());
        return super.visitNewArray(tree, unused);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        Element variable = current();
        // A lambda's interface fixes the types of its parameters.
        boolean isOfLambda = getCurrentPath().getParentPath().getLeaf().getKind() == Tree.Kind.LAMBDA_EXPRESSION;
        if (isOfLambda || isRecord(variable.getEnclosingElement()) && !variable.getModifiers().contains(Modifier.STATIC)) {
            kept.add(variable);
        }
        if (source.isWordInt(tree.getType())) {
            declaredBy(tree.getType()).add(variable);
        } else if (tree.getInitializer() != null && variable.asType().getKind() == TypeKind.INT) {
            vars.add(variable);
        }
        return super.visitVariable(tree, unused);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        ExecutableElement method = (ExecutableElement) current();
        Element owner = method.getEnclosingElement();
        if (owner.getKind().isInterface() || isRecord(owner) || method.getModifiers().contains(Modifier.ABSTRACT)) {
            kept.add(method);
        }
        keepNamesakes(method, owner.asType());
        if (source.isWordInt(tree.getReturnType())) {
            declaredBy(tree.getReturnType()).add(method);
        }
        return super.visitMethod(tree, unused);
    }

    /** With other types, a method would no longer override its namesake, or might clash with it. */
    private void keepNamesakes(ExecutableElement method, TypeMirror type) {
        Types types = source.task.getTypes();
        List<? extends Element> members = types.asElement(type).getEnclosedElements();
        boolean isConstructor = method.getKind() == ElementKind.CONSTRUCTOR;
        for (ExecutableElement other : isConstructor ? ElementFilter.constructorsIn(members) : ElementFilter.methodsIn(members)) {
            if (!other.equals(method)
                    && other.getSimpleName().equals(method.getSimpleName())
                    && other.getParameters().size() == method.getParameters().size()) {
                kept.add(method);
                kept.add(other);
            }
        }
        for (TypeMirror parent : types.directSupertypes(type)) {
            if (!isConstructor && parent.getKind() == TypeKind.DECLARED) {
                keepNamesakes(method, parent);
            }
        }
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
        kept.add(current());
        return super.visitMemberReference(tree, unused);
    }

    /** A variable that is shifted with {@code >>>=} is meant as 32 bits, whatever its sign. */
    @Override
    public Void visitCompoundAssignment(CompoundAssignmentTree tree, Void unused) {
        if (tree.getKind() == Tree.Kind.UNSIGNED_RIGHT_SHIFT_ASSIGNMENT) {
            kept.add(source.trees.getElement(new TreePath(getCurrentPath(), tree.getVariable())));
        }
        return super.visitCompoundAssignment(tree, unused);
    }

    /** Goes by the name, since Java before 16 has no such constant. */
    private static boolean isRecord(Element element) {
        return element.getKind().name().equals("RECORD");
    }
}
