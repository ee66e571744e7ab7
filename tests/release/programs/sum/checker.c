// Accepts the answer's number in any spelling.
#include <stdio.h>

int main(int count, char **arguments) {
    int actual, expected;
    if (count != 4) return 3;
    FILE *output = fopen(arguments[2], "r"), *answer = fopen(arguments[3], "r");
    if (!output || !answer || fscanf(answer, "%d", &expected) != 1) return 3;
    return fscanf(output, "%d", &actual) != 1 || actual != expected;
}
