#include <cstdio>
#include <cstring>

char s[200005], t[200005];
// How many letters are read from a place until a letter is met, or 0 if it never is.
int reach[200005][26];

int main() {
    scanf("%s %s", s, t);
    int n = strlen(s);
    for (int lap = 0; lap < 2; lap++)
        for (int i = n - 1; i >= 0; i--)
            for (char c = 'a'; c <= 'z'; c++) {
                int later = reach[i + 1 < n ? i + 1 : 0][c - 'a'];
                reach[i][c - 'a'] = s[i] == c ? 1 : later ? later + 1 : 0;
            }
    long long length = 0;
    for (int i = 0, at = 0; t[i]; i++) {
        int step = reach[at][t[i] - 'a'];
        if (step == 0) {
            puts("-1");
            return 0;
        }
        length += step;
        at = (at + step) % n;
    }
    printf("%lld\n", length);
}
