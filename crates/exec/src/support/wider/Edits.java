import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Changes to a text, all given by positions in the original. */
final class Edits {
    private final String text;
    private final Map<Integer, String> inserted = new HashMap<>();
    private final BitSet removed = new BitSet();

    Edits(String text) {
        this.text = text;
    }

    /** The addition follows any earlier ones at this position. */
    void insert(int position, String addition) {
        inserted.merge(position, addition, String::concat);
    }

    void replace(int start, int end, String replacement) {
        insert(start, replacement);
        removed.set(start, end);
    }

    String result() {
        StringBuilder result = new StringBuilder();
        for (int position = 0; position < text.length(); position++) {
            result.append(inserted.getOrDefault(position, ""));
            if (!removed.get(position)) {
                result.append(text.charAt(position));
            }
        }
        return result.toString();
    }
}
