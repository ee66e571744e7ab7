// Prints one of only 24 lists, so that a slow machine draws the same samples as a fast one.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    int kind = atoi(arguments[count - 1]) % 24, n = 3 + kind % 3;
    printf("%d\n", n);
    for (int i = 0; i < n; i++)
        printf("%d%c", 1 + (kind * 7 + i * i * 5) % 29, i + 1 < n ? ' ' : '\n');
}
