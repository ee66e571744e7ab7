// It is wrong: it never guesses N itself, unless N is 1.
#include <iostream>

int main() {
    int low = 1, high;
    std::cin >> high;
    for (char reply = 0; reply != '=';) {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;
        if (!(std::cin >> reply)) break;
        (reply == '<' ? high : low) = guess;
    }
}
