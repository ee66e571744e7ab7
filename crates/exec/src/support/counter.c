// Linked into the counting build of a C or C++ program, whose every basic block calls it.
// It counts those steps and the bytes that the C library moves, and says on standard error how many
// there were. With TWINFALL_STACKS set, it also gives stacks from evenly spaced steps.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Moving this many bytes takes about as long as a step.
enum { BYTES_PER_STEP = 32, CHUNK = 256, STACKS = 128, DEPTH = 16 };

static uint64_t steps, next_stack = UINT64_MAX, gap = 1021, last_step;
static void *stacks[STACKS][DEPTH];
static int depths[STACKS], stack_count;

__attribute__((destructor)) static void report(void) {
    next_stack = UINT64_MAX;
    uint64_t total = steps;
    for (int stack = 0; stack < stack_count; stack++) {
        dprintf(2, "\n@twinfall-stack");
        for (int frame = 0; frame < depths[stack]; frame++) {
            // A return address lies just after its call.
            dprintf(2, " %p", (void *)((char *)stacks[stack][frame] - 1));
        }
    }
    dprintf(2, "\n@twinfall-steps %llu\n", (unsigned long long)total);
}

// When the table is full, every other stack goes and the gap doubles.
__attribute__((noinline)) static void take_stacks(void) {
    uint64_t due = next_stack, now = steps;
    // The unwinder calls the functions below too.
    next_stack = UINT64_MAX;
    while (due <= now) {
        if (stack_count == STACKS) {
            for (stack_count = 0; stack_count < STACKS / 2; stack_count++) {
                depths[stack_count] = depths[2 * stack_count];
                for (int frame = 0; frame < DEPTH; frame++) {
                    stacks[stack_count][frame] = stacks[2 * stack_count][frame];
                }
            }
            gap = 2 * gap + 1;
        }
        depths[stack_count] = backtrace(stacks[stack_count], DEPTH);
        stack_count++;
        // An even gap could fall in step with a loop.
        due += gap + (uint64_t)stack_count;
    }
    if (now > last_step) {
        report();
        _exit(0);
    }
    steps = now;
    next_stack = due;
}

__attribute__((constructor)) static void start(void) {
    const char *most = getenv("TWINFALL_STACKS");
    if (most) {
        last_step = strtoull(most, NULL, 10);
        next_stack = gap;
    }
}

static inline void add(size_t more) {
    steps += more;
    if (steps >= next_stack) {
        take_stacks();
    }
}

void __sanitizer_cov_trace_pc(void) { add(1); }

// Defined here, these also take the calls of libstdc++. They are weak, since a program may have its own.
#define REAL(result, name, parameters)                  \
    static result(*real) parameters;                    \
    if (!real) {                                        \
        *(void **)&real = dlsym(RTLD_NEXT, #name);      \
    }

__attribute__((weak)) void *memset(void *to, int byte, size_t size) {
    REAL(void *, memset, (void *, int, size_t))
    add(size / BYTES_PER_STEP);
    return real(to, byte, size);
}

__attribute__((weak)) void *memmove(void *to, const void *from, size_t size) {
    REAL(void *, memmove, (void *, const void *, size_t))
    add(size / BYTES_PER_STEP);
    return real(to, from, size);
}

__attribute__((weak)) void *memcpy(void *to, const void *from, size_t size) {
    REAL(void *, memmove, (void *, const void *, size_t))
    add(size / BYTES_PER_STEP);
    return real(to, from, size);
}

__attribute__((weak)) size_t strlen(const char *text) {
    REAL(size_t, strlen, (const char *))
    size_t length = real(text);
    add(length / BYTES_PER_STEP);
    return length;
}

__attribute__((weak)) void *memchr(const void *text, int byte, size_t size) {
    REAL(void *, memchr, (const void *, int, size_t))
    char *found = real(text, byte, size);
    add(1 + (found ? (size_t)(found - (const char *)text) : size) / BYTES_PER_STEP);
    return found;
}

// In chunks, since only the bytes up to the first difference are work.
__attribute__((weak)) int memcmp(const void *left, const void *right, size_t size) {
    REAL(int, memcmp, (const void *, const void *, size_t))
    int order = 0;
    size_t done = 0;
    while (order == 0 && size - done > CHUNK) {
        order = real((const char *)left + done, (const char *)right + done, CHUNK);
        done += order == 0 ? CHUNK : 0;
    }
    add(1 + done / BYTES_PER_STEP);
    return order ? order : real((const char *)left + done, (const char *)right + done, size - done);
}
