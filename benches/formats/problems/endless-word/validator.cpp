#include "../../validate.h"

int main() {
    read_letters("abcdefghijklmnopqrstuvwxyz", 1, 200000);
    read_letters("abcdefghijklmnopqrstuvwxyz", 1, 200000);
    read_end();
}
