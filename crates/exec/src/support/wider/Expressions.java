import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.type.TypeKind;

/** Makes int arithmetic use long, and casts the result back wherever only an int will do. */
final class Expressions extends TreePathScanner<Void, Void> {
    /** Computes {@code a * b % m} with no overflow. The last operand is the modulus. */
    static final String REMAINDER_CLASS = String.join("\n",
            "",
            "final class TwinfallRemainder {",
            "    static long of(long... operands) {",
            "        long product = operands[0], modulus = operands[operands.length - 1];",
            "        for (int at = 1; at < operands.length - 1; at++) {",
            "            if (java.lang.Math.abs((double) product * operands[at]) < 9e18) {",
            "                product *= operands[at];",
            "            } else {",
            "                product = big(product).multiply(big(operands[at])).remainder(big(modulus)).longValue();",
            "            }",
            "        }",
            "        return product % modulus;",
            "    }",
            "    static java.math.BigInteger big(long value) {",
            "        return java.math.BigInteger.valueOf(value);",
            "    }",
            "}",
            "");
    private static final Set<Tree.Kind> MAY_OVERFLOW =
            EnumSet.of(Tree.Kind.PLUS, Tree.Kind.MINUS, Tree.Kind.MULTIPLY, Tree.Kind.LEFT_SHIFT);
    private static final Set<TypeKind> INTEGERS = EnumSet.of(TypeKind.INT, TypeKind.LONG);

    private final Source source;
    private final Uses uses;
    private final Edits edits;

    Expressions(Source source, Declarations declarations, Edits edits) {
        this.source = source;
        this.uses = new Uses(source, declarations);
        this.edits = edits;
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree != null && getCurrentPath() != null && needsCastToInt(child(getCurrentPath(), tree))) {
            edits.insert(source.start(tree), "(int)(");
            super.scan(tree, unused);
            edits.insert(source.end(tree), ")");
            return null;
        }
        return super.scan(tree, unused);
    }

    /** Any int expression but a literal may have become a long. */
    private boolean needsCastToInt(TreePath path) {
        Tree tree = path.getLeaf();
        return tree instanceof ExpressionTree
                && !(tree instanceof LiteralTree || tree instanceof ParenthesizedTree)
                && tree.getKind() != Tree.Kind.PRIMITIVE_TYPE
                && source.isWritten(tree)
                && source.kindOfType(path) == TypeKind.INT
                && !uses.takesLong(path);
    }

    private void scanAsLong(Tree tree) {
        edits.insert(source.start(tree), "(long)(");
        scan(tree, null);
        edits.insert(source.end(tree), ")");
    }

    /** A {@code var} has no word to replace, and takes the type of its first value. */
    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        if (uses.isWideVar(getCurrentPath())) {
            scanAsLong(tree.getInitializer());
            return null;
        }
        return super.visitVariable(tree, unused);
    }

    @Override
    public Void visitBinary(BinaryTree tree, Void unused) {
        TreePath path = getCurrentPath();
        List<Tree> operands = new ArrayList<>();
        if (tree.getKind() == Tree.Kind.REMAINDER && INTEGERS.contains(source.kindOfType(path))) {
            addFactors(child(path, tree.getLeftOperand()), operands);
        }
        if (operands.size() > 1) {
            operands.add(tree.getRightOperand());
            callRemainder(tree, operands);
        } else if (MAY_OVERFLOW.contains(tree.getKind()) && source.kindOfType(path) == TypeKind.INT) {
            scanAsLong(tree.getLeftOperand());
            scan(tree.getRightOperand(), unused);
        } else {
            super.visitBinary(tree, unused);
        }
        return null;
    }

    private void addFactors(TreePath path, List<Tree> factors) {
        TreePath inner = path;
        while (inner.getLeaf() instanceof ParenthesizedTree) {
            inner = child(inner, ((ParenthesizedTree) inner.getLeaf()).getExpression());
        }
        if (inner.getLeaf().getKind() == Tree.Kind.MULTIPLY) {
            BinaryTree product = (BinaryTree) inner.getLeaf();
            addFactors(child(inner, product.getLeftOperand()), factors);
            addFactors(child(inner, product.getRightOperand()), factors);
        } else {
            factors.add(path.getLeaf());
        }
    }

    /** Only operators and parentheses stand between the operands, so commas can take their place. */
    private void callRemainder(BinaryTree tree, List<Tree> operands) {
        int position = source.start(tree);
        String separator = " TwinfallRemainder.of(";
        for (Tree operand : operands) {
            edits.replace(position, source.start(operand), separator);
            scan(operand, null);
            position = source.end(operand);
            separator = ", ";
        }
        edits.insert(position, ")");
    }

    private static TreePath child(TreePath parent, Tree tree) {
        return new TreePath(parent, tree);
    }
}
