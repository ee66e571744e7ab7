#include "../../validate.h"

int main() {
    long long n = read_number(1, 200000, ' '), queries = read_number(1, 200000, '\n');
    read_list(n, -1000000000, 1000000000);
    while (queries--) {
        bool sets = read_number(1, 3, ' ') == 1;
        read_number(read_number(1, n, ' '), n, sets ? ' ' : '\n');
        if (sets) read_number(-1000000000, 1000000000, '\n');
    }
    read_end();
}
