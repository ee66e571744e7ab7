// Writes bytes that are not UTF-8 to both streams.
#include <stdio.h>

int main(void) {
    fputs("c\375\n", stdout);
    fputs("d\374\n", stderr);
}
