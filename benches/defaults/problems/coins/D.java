// Print the fewest coins that add up to x, or -1. Each may be used any number of times.
// 1 <= n <= 100, 1 <= x, c <= 10^5.
import java.util.Arrays;
import java.util.Scanner;

public class D {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int x = in.nextInt();
        int none = 1_000_000_000;
        int[] fewest = new int[x + 1];
        Arrays.fill(fewest, none);
        fewest[0] = 0;
        for (int i = 0; i < n; i++) {
            int c = in.nextInt();
            for (int sum = c; sum <= x; sum++) {
                fewest[sum] = Math.min(fewest[sum], fewest[sum - c] + 1);
            }
        }
        System.out.println(fewest[x] == none ? -1 : fewest[x]);
    }
}
