#include "../../validate.h"

int main() {
    const long long most = 1000000000000000000;
    read_number(read_number(1, most, ' '), most, '\n');
    read_end();
}
