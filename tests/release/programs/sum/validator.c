// Accepts a count from 1 to 5 and then that many numbers from 1 to 29.
#include <stdio.h>

int main(void) {
    int n, value;
    if (scanf("%d", &n) != 1 || n < 1 || n > 5) return 1;
    for (; scanf("%d", &value) == 1; n--)
        if (value < 1 || value > 29) return 1;
    return n != 0;
}
