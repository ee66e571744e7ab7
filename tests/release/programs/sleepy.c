// Prints the sum, but never answers for a list of five.
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int n, value, sum = 0;
    if (scanf("%d", &n) != 1) return 1;
    if (n == 5) pause();
    while (scanf("%d", &value) == 1) sum += value;
    printf("%d\n", sum);
}
