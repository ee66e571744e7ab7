#include "../../validate.h"

int main() {
    long long n = read_number(1, 200000, ' ');
    read_number(1, n, '\n');
    read_list(n, -1000000000, 1000000000);
    read_end();
}
