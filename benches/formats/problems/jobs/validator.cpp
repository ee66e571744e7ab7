#include "../../validate.h"

int main() {
    long long n = read_number(1, 200000, '\n');
    while (n--) {
        read_number(read_number(0, 1000000000, ' '), 1000000000, ' ');
        read_number(1, 1000000000, '\n');
    }
    read_end();
}
