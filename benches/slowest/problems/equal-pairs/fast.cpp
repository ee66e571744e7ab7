#include <iostream>
#include <map>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    map<long long, int> seen;
    long long pairs = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        cin >> x;
        pairs += seen[x]++;
    }
    cout << pairs << '\n';
}
