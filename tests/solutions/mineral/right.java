import java.util.*;

class Main {
    static int r, c;
    static char[][] a;
    static boolean[][] grounded;

    static void dfs(int y, int x) {
        if (y < 0 || y >= r || x < 0 || x >= c || a[y][x] != 'x' || grounded[y][x]) return;
        grounded[y][x] = true;
        dfs(y + 1, x);
        dfs(y - 1, x);
        dfs(y, x + 1);
        dfs(y, x - 1);
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        r = in.nextInt();
        c = in.nextInt();
        a = new char[r][];
        for (int i = 0; i < r; i++) a[i] = in.next().toCharArray();
        int n = in.nextInt();
        for (int turn = 0; turn < n; turn++) {
            int row = r - in.nextInt();
            String line = new String(a[row]);
            int hit = turn % 2 == 0 ? line.indexOf('x') : line.lastIndexOf('x');
            if (hit < 0) continue;
            a[row][hit] = '.';
            grounded = new boolean[r][c];
            for (int x = 0; x < c; x++) dfs(r - 1, x);
            List<int[]> cells = new ArrayList<>();
            int drop = r;
            for (int x = 0; x < c; x++) {
                int floor = r;
                for (int y = r - 1; y >= 0; y--) {
                    if (grounded[y][x]) floor = y;
                    else if (a[y][x] == 'x') {
                        drop = Math.min(drop, floor - y - 1);
                        cells.add(new int[] {y, x});
                        a[y][x] = '.';
                    }
                }
            }
            for (int[] cell : cells) a[cell[0] + drop][cell[1]] = 'x';
        }
        StringBuilder sb = new StringBuilder();
        for (char[] row : a) sb.append(row).append('\n');
        System.out.print(sb);
    }
}
