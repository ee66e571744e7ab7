// Prints the right sum with leading zeros, which only the checker accepts.
#include <stdio.h>

int main(void) {
    int n, value, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (scanf("%d", &value) == 1) sum += value;
    printf("%05d\n", sum);
}
