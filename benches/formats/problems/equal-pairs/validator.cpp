#include "../../validate.h"

int main() {
    long long tests = read_number(1, 100000, '\n'), total = 0;
    while (tests--) {
        long long n = read_number(1, 200000, '\n');
        read_list(n, 1, 1000000);
        total += n;
    }
    require(total <= 200000, "the lists are too long together");
    read_end();
}
