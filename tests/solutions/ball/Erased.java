// Wrong: the old cell is cleared last, which erases a ball that does not move.
import java.util.Scanner;

public class Erased {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), k = in.nextInt();
        char[][] a = new char[n][];
        for (int i = 0; i < n; i++) a[i] = in.next().toCharArray();
        while (k-- > 0) {
            boolean left = in.next().equals("L");
            char[][] b = new char[n][n];
            for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++) b[i][j] = left ? a[j][n - 1 - i] : a[n - 1 - j][i];
            a = b;
            for (int i = n - 1; i >= 0; i--)
                for (int j = 0; j < n; j++)
                    if (a[i][j] == 'L') {
                        int y = i;
                        while (y + 1 < n && a[y + 1][j] == '.') y++;
                        a[y][j] = 'L';
                        a[i][j] = '.';
                    }
        }
        for (char[] row : a) System.out.println(row);
    }
}
