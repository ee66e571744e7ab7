// Slow when many distinct points have the same 31 * x + y, since lists hash alike then and cannot be ordered.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

public class Slow {
    static final StreamTokenizer IN = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        IN.nextToken();
        return (int) IN.nval;
    }

    public static void main(String[] args) throws IOException {
        int n = nextInt();
        Set<List<Integer>> points = new HashSet<>();
        for (int i = 0; i < n; i++) {
            int x = nextInt(), y = nextInt();
            points.add(List.of(x, y));
        }
        System.out.println(points.size());
    }
}
