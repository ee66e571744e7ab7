// Crashes in whatever role it is given.
#include <signal.h>
#include <stdio.h>

int main(void) {
    fputs("out of order\n", stderr);
    raise(SIGSEGV);
}
