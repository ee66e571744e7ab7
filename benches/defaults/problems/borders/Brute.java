import java.util.Scanner;

public class Brute {
    public static void main(String[] args) {
        String s = new Scanner(System.in).next();
        int best = 0;
        for (int k = 1; k < s.length(); k++) {
            if (s.endsWith(s.substring(0, k))) best = k;
        }
        System.out.println(best);
    }
}
