// Is correct, but overflows an int that the answer does not depend on.
#include <stdio.h>

int main(void) {
    int n, value;
    long long sum = 0;
    volatile int unused = 2147483645;
    if (scanf("%d", &n) != 1) return 1;
    unused += n;
    while (n-- && scanf("%d", &value) == 1) sum += value;
    printf("%lld\n", sum);
}
