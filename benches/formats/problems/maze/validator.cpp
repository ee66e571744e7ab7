#include "../../validate.h"

int main() {
    long long height = read_number(1, 200000, ' '), width = read_number(1, 200000, '\n');
    require(height * width <= 200000, "there are too many cells");
    std::string cells;
    while (height--) cells += read_letters(".#", width, width);
    require(cells.front() == '.' && cells.back() == '.', "a corner is a wall");
    read_end();
}
