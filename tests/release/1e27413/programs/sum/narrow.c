// Is a reference whose sum overflows.
#include <stdio.h>

int main(void) {
    int n, value, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &value) == 1) sum += value;
    printf("%d\n", sum);
}
