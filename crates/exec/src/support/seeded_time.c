// Linked into C and C++ generators, so that srand(time(0)) follows the case's seed.
// It is compiled as either language, and leaves out <time.h>, whose declaration varies.

#include <stdlib.h>
#include <sys/time.h>

// Weak and named by a label, so that it clashes with nothing that a program calls `time`.
#ifdef __APPLE__
#define TIME_SYMBOL "_time"
#else
#define TIME_SYMBOL "time"
#endif
long seeded_time(long *result) __asm__(TIME_SYMBOL) __attribute__((weak));

long seeded_time(long *result) {
    // The clock still runs from its first reading on, for a program that waits on it.
    static struct timeval first;
    struct timeval now;
    gettimeofday(&now, NULL);
    if (first.tv_sec == 0) {
        first = now;
    }
    const char *seed = getenv("TWINFALL_SEED");
    long elapsed = now.tv_sec - first.tv_sec - (now.tv_usec < first.tv_usec);
    long seconds = seed ? strtol(seed, NULL, 10) + elapsed : now.tv_sec;
    if (result) {
        *result = seconds;
    }
    return seconds;
}
