import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.StringTokenizer;

/** Mineral as a contestant writes it: flood from the floor, then drop what the flood missed. */
public final class Main {
    static int rows;
    static int cols;
    static char[][] cave;
    static boolean[][] grounded;
    static Queue<int[]> todo = new ArrayDeque<>();

    private Main() { }

    static void visit(int r, int c) {
        if (r >= 0 && r < rows && c >= 0 && c < cols && cave[r][c] == 'x' && !grounded[r][c]) {
            grounded[r][c] = true;
            todo.add(new int[] {r, c});
        }
    }

    static void flood() {
        grounded = new boolean[rows][cols];
        for (int c = 0; c < cols; c++) {
            visit(rows - 1, c);
        }
        while (!todo.isEmpty()) {
            int[] cell = todo.poll();
            visit(cell[0] - 1, cell[1]);
            visit(cell[0] + 1, cell[1]);
            visit(cell[0], cell[1] - 1);
            visit(cell[0], cell[1] + 1);
        }
    }

    static void fall() {
        List<int[]> loose = new ArrayList<>();
        int drop = rows;
        for (int r = 0; r < rows; r++) {
            for (int c = 0; c < cols; c++) {
                if (cave[r][c] == 'x' && !grounded[r][c]) {
                    loose.add(new int[] {r, c});
                    cave[r][c] = '.';
                    int room = 0;
                    while (r + room + 1 < rows && !grounded[r + room + 1][c]) {
                        room++;
                    }
                    drop = Math.min(drop, room);
                }
            }
        }
        for (int[] cell : loose) {
            cave[cell[0] + drop][cell[1]] = 'x';
        }
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer words = new StringTokenizer(in.readLine());
        rows = Integer.parseInt(words.nextToken());
        cols = Integer.parseInt(words.nextToken());
        cave = new char[rows][];
        for (int r = 0; r < rows; r++) {
            cave[r] = in.readLine().toCharArray();
        }
        int throwCount = Integer.parseInt(in.readLine());
        words = new StringTokenizer(in.readLine());
        for (int turn = 0; turn < throwCount; turn++) {
            char[] row = cave[rows - Integer.parseInt(words.nextToken())];
            String text = new String(row);
            int hit = turn % 2 == 0 ? text.indexOf('x') : text.lastIndexOf('x');
            if (hit >= 0) {
                row[hit] = '.';
                flood();
                fall();
            }
        }
        StringBuilder out = new StringBuilder();
        for (char[] row : cave) {
            out.append(row).append('\n');
        }
        System.out.print(out);
    }
}
