// A validator that rejects the numbers that end in 77, so that only a later case is reported.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char word[32];
    while (scanf("%31s", word) == 1)
        if (atoi(word) % 100 == 77) return 1;
}
