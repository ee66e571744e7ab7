//! C and C++.

use super::*;

#[test]
fn globals_heap_rand_and_clock_start_afresh() {
    if !has("g++") {
        return;
    }
    stays_warm(
        "a.cpp",
        r#"#include <time.h>
        int zero, seven = 7, table[5000]; thread_local int local = 1; int *early = new int(3);
        int main() { static int calls; int a, b; scanf("%d %d", &a, &b);
            int *small = (int *)calloc(1000, 4), *big = (int *)calloc(3000000, 4);
            int off = zero++ + seven++ - 7 + table[a]++ + table[4999]++ + local++ - 1 + (*early)++ - 3;
            off += calls++ + small[a]++ + big[2999999]++;
            int first = rand(); srand(1); off += first != rand();
            off += clock() > CLOCKS_PER_SEC / 10;
            while (clock() < CLOCKS_PER_SEC / 200) {}
            printf("%d\n", a + b + off); }"#,
    );
}

#[test]
fn exit_runs_handlers_and_static_destructors_in_order() {
    if !has("g++") {
        return;
    }
    stays_warm(
        "a.cpp",
        r#"int total;
        struct Printer { ~Printer() { printf("%d", total); } } printer;
        __attribute__((destructor)) void last() { puts(""); }
        void halve() { total /= 2; }
        void add_two() { total += 2; }
        int main() { int a, b; scanf("%d %d", &a, &b); total = 2 * (a + b) - 2;
            atexit(halve); atexit(add_two); if (a % 2) exit(0); }"#,
    );
}

#[test]
fn an_abrupt_exit_drops_what_is_not_flushed() {
    if !has("g++") {
        return;
    }
    stays_warm(
        "a.c",
        r#"int main() { int a, b; scanf("%d %d", &a, &b);
        printf("%d\n", a + b); fflush(stdout); printf("lost"); _Exit(0); }"#,
    );
}

#[test]
fn unsynchronized_streams_start_afresh() {
    if !has("g++") {
        return;
    }
    stays_warm(
        "a.cpp",
        r#"#include <iostream>
        int main() { std::ios::sync_with_stdio(false); std::cin.tie(nullptr); int total = 0;
            for (int x; std::cin >> x;) total += x;
            try { throw total; } catch (int x) { std::cout << x << '\n' << std::hex; } }"#,
    );
}

#[test]
fn globals_may_have_the_names_of_system_calls() {
    if !has("g++") {
        return;
    }
    stays_warm(
        "a.c",
        r#"int read, write, open, close, fork, pipe, time;
        int main() { scanf("%d %d", &read, &write); printf("%d\n", read + write + open++); }"#,
    );
}

#[test]
fn input_may_be_mapped_or_opened_by_name() {
    if !has("g++") {
        return;
    }
    stays_warm(
        "a.c",
        r#"#include <sys/mman.h>
        #include <sys/stat.h>
        int main() { struct stat about; fstat(0, &about); int a, b;
            char *all = mmap(0, about.st_size, PROT_READ, MAP_PRIVATE, 0, 0);
            sscanf(all, "%d %d", &a, &b); printf("%d\n", a + b + all[about.st_size]); }"#,
    );
    stays_warm(
        "a.c",
        r#"int main() { int a, b; fscanf(fopen("/dev/stdin", "r"), "%d %d", &a, &b);
        printf("%d\n", a + b); fclose(stdin); fclose(stdout); }"#,
    );
}

#[test]
fn mappings_do_not_outlive_their_case() {
    if !has("g++") {
        return;
    }
    // Together they would exceed the memory limit.
    let source = r#"#include <sys/mman.h>
        int main() { int a, b; scanf("%d %d", &a, &b);
            mmap(0, 4 << 20, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
            long pages = 0; fscanf(fopen("/proc/self/statm", "r"), "%*d %ld", &pages);
            printf("%d\n", a + b + (pages > 10000)); }"#;
    stays_warm("a.c", source);
}

#[test]
fn an_array_of_200_megabytes_is_zero_each_time() {
    if !has("g++") {
        return;
    }
    stays_warm(
        "a.c",
        r#"volatile int table[50000000];
        int main() { int a, b; scanf("%d %d", &a, &b);
            printf("%d\n", a + b + table[a % 10 * 5000000]++ + table[49999999]++); }"#,
    );
}

#[test]
fn a_native_thread_that_is_never_joined_gets_a_fork() {
    if !has("g++") {
        return;
    }
    forks(
        "a.cpp",
        r#"#include <pthread.h>
        void *work(void *) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); return 0; }
        int main() { pthread_t thread; pthread_create(&thread, 0, work, 0); pthread_exit(0); }"#,
    );
}

#[test]
fn a_program_that_leaves_files_runs_cold() {
    if !has("g++") {
        return;
    }
    let source = r#"int main() { int a, b; scanf("%d %d", &a, &b);
        FILE *log = fopen("log", "a"); printf("%ld\n", a + b + ftell(log)); fputs("x", log); }"#;
    assert_eq!(passes(test("a.c", source), &[FORK, FRESH]), 0);
}

#[test]
fn an_out_of_bounds_crash_is_caught() {
    if !has("g++") {
        return;
    }
    let ran = test(
        "a.c",
        r#"volatile int table[1000];
        int main() { int a, b; scanf("%d %d", &a, &b);
            if (a % 16 == 0) table[3000] = 1;
            printf("%d\n", a + b); }"#,
    );
    assert_eq!(moves(&ran), [""; 0]);
    let failure = ran.failure();
    assert_eq!(failure["verdict"], "runtime-error");
    assert!(failure["index"].as_u64().unwrap() >= 4, "it is not among the first samples");
}

#[test]
fn an_uninitialized_read_is_caught() {
    if !has("g++") {
        return;
    }
    // What the loader left deep in the stack shows, unless a runner clears it.
    let failure = test(
        "a.c",
        r#"__attribute__((noinline)) int has_garbage() {
            volatile char seen[8000]; int any = 0;
            for (int i = 0; i < 8000; i++) any |= seen[i];
            return any != 0; }
        int main() { int a, b; scanf("%d %d", &a, &b);
            printf("%d\n", a + b + (a % 16 == 0 && has_garbage())); }"#,
    )
    .failure();
    assert_eq!(failure["verdict"], "wrong-answer");
    assert!(failure["index"].as_u64().unwrap() >= 4, "it is not among the first samples");
}
