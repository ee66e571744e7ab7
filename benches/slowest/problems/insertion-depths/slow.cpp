// Slow when the keys come sorted, reversed or in a zigzag, so that the tree is a path.
#include <iostream>
using namespace std;

int key[200001], child[200001][2], root;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    for (int i = 1; i <= n; i++) {
        cin >> key[i];
        int depth = 0;
        int *link = &root;
        for (; *link; depth++) link = &child[*link][key[i] > key[*link]];
        *link = i;
        cout << depth << '\n';
    }
}
