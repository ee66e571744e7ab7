import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.Random;

public class Fast {
    static final StreamTokenizer IN = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
    static final Random RANDOM = new Random();

    static int nextInt() throws IOException {
        IN.nextToken();
        return (int) IN.nval;
    }

    static void swap(int[] a, int i, int j) {
        int held = a[i];
        a[i] = a[j];
        a[j] = held;
    }

    static void quicksort(int[] a, int lo, int hi) {
        while (lo < hi) {
            int pivot = a[lo + RANDOM.nextInt(hi - lo + 1)], left = lo, right = hi;
            for (int i = lo; i <= right; ) {
                if (a[i] < pivot) swap(a, i++, left++);
                else if (a[i] > pivot) swap(a, i, right--);
                else i++;
            }
            // Recursing on the shorter side keeps the stack shallow.
            if (left - lo < hi - right) {
                quicksort(a, lo, left - 1);
                lo = right + 1;
            } else {
                quicksort(a, right + 1, hi);
                hi = left - 1;
            }
        }
    }

    public static void main(String[] args) throws IOException {
        int n = nextInt();
        int[] a = new int[n];
        for (int i = 0; i < n; i++) a[i] = nextInt();
        quicksort(a, 0, n - 1);
        long total = 0;
        for (int i = 0; i < n; i++) total += (long) a[i] * (n - 1 - i);
        System.out.println(total);
    }
}
