// Slow when the values are distinct multiples of one of the table's bucket counts, such as 172933.
#include <iostream>
#include <unordered_map>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    unordered_map<long long, int> seen;
    long long pairs = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        cin >> x;
        pairs += seen[x]++;
    }
    cout << pairs << '\n';
}
