// It is wrong: it may take one card twice.
#include <iostream>
#include <vector>

int main() {
    int tests;
    std::cin >> tests;
    while (tests--) {
        int n, x, first = 0, second = 0;
        std::cin >> n >> x;
        std::vector<int> a(n + 1);
        for (int i = 1; i <= n; i++) std::cin >> a[i];
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= n; j++)
                if (a[i] + a[j] == x) first = i, second = j;
        if (first) std::cout << "YES\n" << first << ' ' << second << '\n';
        else std::cout << "NO\n";
    }
}
