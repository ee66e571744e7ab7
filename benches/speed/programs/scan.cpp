// Reads all the numbers of a file with scanf.
#include <cstdio>

int main(int, char **arguments) {
    if (!freopen(arguments[1], "r", stdin)) return 1;
    long long sum = 0;
    for (int number; scanf("%d", &number) == 1;) sum += number;
    printf("%lld\n", sum);
}
