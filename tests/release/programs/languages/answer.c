// Is right only if twinfall.toml's build command for C is used.
#include <stdio.h>

#ifndef ANSWER
#define ANSWER 0
#endif

int main(void) { printf("%d\n", ANSWER); }
