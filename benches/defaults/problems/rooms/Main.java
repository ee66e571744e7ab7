// Count the rooms: the groups of "." that are joined by their sides. 1 <= h, w <= 1000.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.StringTokenizer;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer words = new StringTokenizer(in.readLine());
        int h = Integer.parseInt(words.nextToken());
        int w = Integer.parseInt(words.nextToken());
        char[][] grid = new char[h][];
        for (int i = 0; i < h; i++) grid[i] = in.readLine().toCharArray();
        int[][] steps = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        int rooms = 0;
        for (int i = 0; i < h; i++) {
            for (int j = 0; j < w; j++) {
                if (grid[i][j] != '.') continue;
                rooms++;
                grid[i][j] = '#';
                queue.add(new int[] {i, j});
                while (!queue.isEmpty()) {
                    int[] cell = queue.poll();
                    for (int[] step : steps) {
                        int r = cell[0] + step[0];
                        int c = cell[1] + step[1];
                        if (r < 0 || r >= h || c < 0 || c >= w || grid[r][c] != '.') continue;
                        grid[r][c] = '#';
                        queue.add(new int[] {r, c});
                    }
                }
            }
        }
        System.out.println(rooms);
    }
}
