// A generator that prints its arguments, so that a report shows the seed that it was given.
#include <stdio.h>

int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) puts(arguments[i]);
}
