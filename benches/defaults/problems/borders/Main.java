// Print the length of the longest proper prefix of the word that is also its suffix.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Main {
    public static void main(String[] args) throws IOException {
        char[] s = new BufferedReader(new InputStreamReader(System.in)).readLine().toCharArray();
        int[] border = new int[s.length];
        for (int i = 1; i < s.length; i++) {
            int k = border[i - 1];
            while (k > 0 && s[i] != s[k]) k = border[k - 1];
            if (s[i] == s[k]) k++;
            border[i] = k;
        }
        System.out.println(border[s.length - 1]);
    }
}
