// The same solution, after filling a 16 MB table as a dynamic program does.
#include <cstring>

#include "mineral.cpp"

int table[4 << 20];
void *filled = memset(table, -1, sizeof table);
