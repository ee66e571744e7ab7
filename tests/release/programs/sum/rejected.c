// Leaves 28 out of the sum, and gives up on 29, so that it fails in two ways.
#include <stdio.h>

int main(void) {
    int n, value, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (scanf("%d", &value) == 1) {
        if (value == 29) {
            fputs("too large\n", stderr);
            return 7;
        }
        if (value != 28) sum += value;
    }
    printf("%d\n", sum);
}
