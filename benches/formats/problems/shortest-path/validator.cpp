#include "../../validate.h"

int main() {
    long long n = read_number(2, 200000, ' '), edges = read_number(0, 200000, '\n');
    while (edges--) {
        read_number(1, n, ' ');
        read_number(1, n, ' ');
        read_number(1, 1000000000, '\n');
    }
    read_end();
}
