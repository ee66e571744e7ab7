#include <cstdio>
#include <cstring>

char s[200005];
// For the first i letters: their longest border, and how many prefixes end where they end.
int border[200005], ending[200005];

int main() {
    scanf("%s", s);
    int n = strlen(s);
    for (int i = 1, k = 0; i < n; i++) {
        while (k > 0 && s[i] != s[k]) k = border[k];
        if (s[i] == s[k]) k++;
        border[i + 1] = k;
    }
    long long total = 0;
    for (int i = 1; i <= n; i++) {
        ending[i] = ending[border[i]] + 1;
        total += ending[i];
    }
    printf("%lld\n", total);
}
