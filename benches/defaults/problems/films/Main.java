// Print the most films that one can watch whole. One may start just as another ends.
// 1 <= n <= 2*10^5, 1 <= start < end <= 10^9.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.StringTokenizer;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int[][] films = new int[Integer.parseInt(in.readLine().trim())][2];
        for (int[] film : films) {
            StringTokenizer words = new StringTokenizer(in.readLine());
            film[0] = Integer.parseInt(words.nextToken());
            film[1] = Integer.parseInt(words.nextToken());
        }
        Arrays.sort(films, (a, b) -> Integer.compare(a[1], b[1]));
        int watched = 0;
        int free = 0;
        for (int[] film : films) {
            if (film[0] >= free) {
                watched++;
                free = film[1];
            }
        }
        System.out.println(watched);
    }
}
