// The warm runner for native programs, preloaded into the ordinary binary. See warm/server.rs
// for the protocol.
//
// It saves all writable memory before the program's constructors, and restores it after the
// destructors. It leaves the stack alone: zeroing it would hide reads of uninitialized variables.
// System calls are made directly, since contest programs define globals named `read` or `write`.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, MAX_REGIONS = 128, MAX_JOBS = 256, MAX_ARGUMENTS = 256, MAX_MAPPINGS = 64 };
enum { HEAP_BYTES = 4 << 20, REQUEST_BYTES = 1 << 30 };
// A region with more touched pages is given back now and then, so one big case is soon forgotten.
enum { KEPT_PAGES = 32 };
// The runner's descriptors sit above any that the program will open.
enum { REQUESTS = 200, REPLIES, STANDARD_COPIES };
enum { STATUS_CANNOT_RESET = 1000, STATUS_KILLED };

typedef int Main(int, char **, char **);
typedef void Hook(void);
typedef int Start(Main *, int, char **, Hook *, Hook *, Hook *, void *);
extern void __cxa_finalize(void *);

// Memory that is copied back. Of a sparse region, only the pages that have been touched are.
typedef struct {
    char *start, *saved;
    size_t bytes;
    unsigned char *resident, *resident_at_start;
    uint32_t *touched, touched_count;
} Region;

static Region regions[MAX_REGIONS];
static int region_count;
static Hook **destructors;
static size_t destructor_count;
static void *heap_end;
static long page_faults;

static struct {
    Start *start;
    Main *main;
    Hook *init, *fini, *loader_fini;
    void *stack_end;
} program;

// What the program has mapped in this case.
static struct {
    void *start;
    size_t bytes;
} mappings[MAX_MAPPINGS];
static int mapping_count;

static int is_in_process;
static jmp_buf case_end;
static int exit_status;
static clock_t clock_at_start;
static char seed_variable[32] = "TWINFALL_SEED=";

static _Noreturn void quit(void) {
    for (;;) {
        syscall(SYS_exit_group, 99);
    }
}

// Untouched pages of this cost nothing, and read as zeros.
static void *reserve(size_t bytes) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    long address = syscall(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE, flags, -1, 0L);
    if (address == -1) {
        quit();
    }
    return (void *)address;
}

static void transfer(long call, int descriptor, void *buffer, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        long count = syscall(call, descriptor, (char *)buffer + done, bytes - done);
        if (count <= 0) {
            quit();
        }
        done += (size_t)count;
    }
}

static void add_region(uintptr_t start, uintptr_t end, int is_sparse) {
    if (start >= end) {
        return;
    }
    if (region_count == MAX_REGIONS) {
        quit();
    }
    Region *region = &regions[region_count++];
    *region = (Region){.start = (char *)start, .saved = reserve(end - start), .bytes = end - start};
    if (is_sparse) {
        region->resident = reserve(region->bytes / PAGE);
        region->resident_at_start = reserve(region->bytes / PAGE);
        region->touched = reserve(region->bytes / PAGE * sizeof *region->touched);
    }
}

static uintptr_t page_up(uintptr_t address) { return (address + PAGE - 1) / PAGE * PAGE; }

// From `zeros` on, the memory is anonymous: a page that is not resident holds zeros.
static void add_segment(uintptr_t start, uintptr_t zeros, uintptr_t end) {
    add_region(start, page_up(zeros), 0);
    add_region(page_up(zeros), page_up(end), 1);
}

static void find_destructors(uintptr_t base, const ElfW(Dyn) * entry) {
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_FINI_ARRAY) {
            destructors = (Hook **)(base + entry->d_un.d_ptr);
        } else if (entry->d_tag == DT_FINI_ARRAYSZ) {
            destructor_count = entry->d_un.d_val / sizeof *destructors;
        }
    }
}

static int add_object(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    uintptr_t base = object->dlpi_addr, read_only_end = 0, own = (uintptr_t)regions;
    int is_executable = region_count == 0;
    const ElfW(Phdr) *end = object->dlpi_phdr + object->dlpi_phnum;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < end; part++) {
        if (part->p_type == PT_GNU_RELRO) {
            read_only_end = base + part->p_vaddr + part->p_memsz;
        } else if (part->p_type == PT_DYNAMIC && is_executable) {
            find_destructors(base, (const ElfW(Dyn) *)(base + part->p_vaddr));
        }
    }
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < end; part++) {
        uintptr_t start = base + part->p_vaddr, stop = start + part->p_memsz;
        if (part->p_type == PT_TLS && object->dlpi_tls_data) {
            uintptr_t data = (uintptr_t)object->dlpi_tls_data;
            add_region(data, data + part->p_memsz, 0);
        } else if (part->p_type == PT_LOAD && (part->p_flags & PF_W) && stop > read_only_end &&
                   (own < start || own >= stop)) {
            add_segment(start > read_only_end ? start : read_only_end, start + part->p_filesz, stop);
        }
    }
    return 0;
}

static void find_touched(Region *region) {
    if (syscall(SYS_mincore, region->start, region->bytes, region->resident) != 0) {
        quit();
    }
    region->touched_count = 0;
    for (uint32_t page = 0; page < region->bytes / PAGE; page++) {
        if ((region->resident[page] | region->resident_at_start[page]) & 1) {
            region->touched[region->touched_count++] = page;
        }
    }
}

static void copy(const Region *region, char *to, const char *from) {
    if (!region->resident) {
        memcpy(to, from, region->bytes);
    }
    for (uint32_t at = 0; at < region->touched_count; at++) {
        size_t offset = (size_t)region->touched[at] * PAGE;
        if (region->resident_at_start[region->touched[at]] & 1) {
            memcpy(to + offset, from + offset, PAGE);
        } else {
            memset(to + offset, 0, PAGE);
        }
    }
}

static void save_memory(void) {
    // All allocations then lie in one heap, which seldom has to grow.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    // cppcheck-suppress unusedAllocatedMemory
    void *volatile block = malloc(HEAP_BYTES);
    free(block);
    heap_end = sbrk(0);
    dl_iterate_phdr(add_object, NULL);
    uintptr_t heap_start = (uintptr_t)heap_end - mallinfo2().arena;
    add_segment(heap_start, heap_start, (uintptr_t)heap_end);
    for (Region *region = regions; region < regions + region_count; region++) {
        if (region->resident) {
            find_touched(region);
            memcpy(region->resident_at_start, region->resident, region->bytes / PAGE);
        }
        copy(region, region->saved, region->start);
    }
}

static void restore_memory(int gives_back) {
    while (mapping_count > 0) {
        mapping_count--;
        syscall(SYS_munmap, mappings[mapping_count].start, mappings[mapping_count].bytes);
    }
    if (sbrk(0) != heap_end) {
        syscall(SYS_brk, heap_end);
    }
    // No page has become resident unless the count of faults has changed.
    struct rusage usage;
    syscall(SYS_getrusage, RUSAGE_SELF, &usage);
    int has_faulted = usage.ru_minflt + usage.ru_majflt != page_faults;
    page_faults = usage.ru_minflt + usage.ru_majflt;
    for (Region *region = regions; region < regions + region_count; region++) {
        if (region->resident && has_faulted) {
            find_touched(region);
        }
        if (gives_back && region->touched_count > KEPT_PAGES) {
            syscall(SYS_madvise, region->start, region->bytes, MADV_DONTNEED);
            find_touched(region);
        }
        copy(region, region->start, region->saved);
    }
}

// Stands in for the loader's own clean-up, whose state lies outside the saved memory.
static void run_destructors(void) {
    for (size_t left = destructor_count; left > 0; left--) {
        destructors[left - 1]();
    }
}

// Registered before the program's exit handlers, so it runs after them.
static void end_case(int status, void *unused) {
    (void)unused;
    __cxa_finalize(NULL);
    fflush(NULL);
    exit_status = status & 0xFF;
    _longjmp(case_end, 1);
}

static clock_t cpu_time(void) {
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (1000000000 / CLOCKS_PER_SEC);
}

clock_t clock(void) { return cpu_time() - clock_at_start; }

void _exit(int status) {
    if (is_in_process) {
        exit_status = status & 0xFF;
        _longjmp(case_end, 1);
    }
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

void _Exit(int status) { _exit(status); }

// Neither a thread nor a child can be rolled back.
static void refuse_in_process(void) {
    if (is_in_process) {
        exit_status = STATUS_CANNOT_RESET;
        _longjmp(case_end, 1);
    }
}

int pthread_create(pthread_t *thread, const pthread_attr_t *settings, void *(*run)(void *), void *data) {
    refuse_in_process();
    return ((__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create"))(thread, settings, run, data);
}

static pid_t real_fork(void) { return ((__typeof__(fork) *)dlsym(RTLD_NEXT, "fork"))(); }

pid_t fork(void) {
    refuse_in_process();
    return real_fork();
}

// Programs that map their input never unmap it.
static void *map(void *wanted, size_t bytes, int access, int flags, int descriptor, off_t offset) {
    if (mapping_count == MAX_MAPPINGS || (flags & MAP_FIXED)) {
        refuse_in_process();
    }
    void *address = (void *)syscall(SYS_mmap, wanted, bytes, access, flags, descriptor, offset);
    if (is_in_process && address != MAP_FAILED) {
        mappings[mapping_count].start = address;
        mappings[mapping_count++].bytes = bytes;
    }
    return address;
}

__typeof__(mmap) mmap __attribute__((alias("map")));
__typeof__(mmap64) mmap64 __attribute__((alias("map")));

static int start_program(int count, char **arguments, Hook *loader_fini) {
    return program.start(program.main, count, arguments, program.init, program.fini, loader_fini,
                         program.stack_end);
}

static void open_as(const char *path, int flags, int descriptor) {
    long opened = path ? syscall(SYS_openat, AT_FDCWD, path, flags) : -1;
    if (opened < 0 || syscall(SYS_dup3, opened, descriptor, flags & O_CLOEXEC) < 0) {
        quit();
    }
    syscall(SYS_close, opened);
}

static void open_pipes(const char *pipes) {
    if (pipes) {
        open_as(pipes, O_RDONLY, 0);
        open_as(pipes + strlen(pipes) + 1, O_WRONLY, 1);
    }
}

static int run_in_process(int count, char **arguments, const char *pipes) {
    open_pipes(pipes);
    if (_setjmp(case_end) == 0) {
        clock_at_start = cpu_time();
        start_program(count, arguments, run_destructors);
    }
    syscall(SYS_close_range, 3, REQUESTS - 1, 0);
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        syscall(SYS_dup3, STANDARD_COPIES + descriptor, descriptor, 0);
    }
    return exit_status;
}

static int run_in_child(int count, char **arguments, const char *pipes) {
    pid_t child = real_fork();
    if (child == 0) {
        open_pipes(pipes);
        start_program(count, arguments, program.loader_fini);
    }
    int status = 0;
    if (child < 0 || syscall(SYS_wait4, child, &status, 0, NULL) < 0) {
        quit();
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_KILLED;
}

static char *take_field(char **cursor, uint32_t *bytes) {
    memcpy(bytes, *cursor, sizeof *bytes);
    char *field = *cursor + sizeof *bytes;
    *cursor = field + *bytes;
    return field;
}

// Runs the job at the cursor, and moves the cursor on.
static int run_job(char **cursor, char *name) {
    uint32_t word_bytes = 0, input_bytes = 0;
    char *words = take_field(cursor, &word_bytes), *input = take_field(cursor, &input_bytes);
    char *arguments[MAX_ARGUMENTS + 2] = {name};
    int count = 1;
    size_t name_length = sizeof "TWINFALL_SEED";
    memcpy(seed_variable + name_length, words, strnlen(words, sizeof seed_variable - name_length - 1) + 1);
    for (char *word = words + strlen(words) + 1; word < words + word_bytes; word += strlen(word) + 1) {
        if (count == MAX_ARGUMENTS) {
            return STATUS_CANNOT_RESET;
        }
        arguments[count++] = word;
    }
    if (syscall(SYS_pwrite64, 0, input, (size_t)input_bytes, 0L) != input_bytes) {
        quit();
    }
    syscall(SYS_ftruncate, 0, (long)input_bytes);
    syscall(SYS_lseek, 0, 0L, SEEK_SET);
    const char *pipes = strcmp(words, "pipes") == 0 ? input : NULL;
    return (is_in_process ? run_in_process : run_in_child)(count, arguments, pipes);
}

static _Noreturn void serve(char *name) {
    char *request = reserve(REQUEST_BYTES);
    uint32_t reply[MAX_JOBS][2];
    for (unsigned since_giving_back = 0;;) {
        uint32_t bytes = 0;
        transfer(SYS_read, REQUESTS, &bytes, sizeof bytes);
        transfer(SYS_read, REQUESTS, request, bytes);
        size_t jobs = 0;
        for (char *cursor = request; cursor < request + bytes && jobs < MAX_JOBS; jobs++) {
            const char *job = cursor;
            reply[jobs][0] = (uint32_t)run_job(&cursor, name);
            reply[jobs][1] = (uint32_t)syscall(SYS_lseek, 1, 0L, SEEK_END);
            if (is_in_process) {
                int gives_back = ++since_giving_back >= 256 || cursor - job > PAGE;
                since_giving_back = gives_back ? 0 : since_giving_back;
                restore_memory(gives_back);
            }
        }
        transfer(SYS_write, REPLIES, reply, jobs * sizeof *reply);
    }
}

int __libc_start_main(Main *entry, int count, char **arguments, Hook *init, Hook *fini,
                      Hook *loader_fini, void *stack_end) {
    (void)count;
    program.start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    program.main = entry, program.init = init, program.fini = fini;
    program.loader_fini = loader_fini, program.stack_end = stack_end;
    open_as(getenv("TWINFALL_REQUESTS"), O_RDONLY | O_CLOEXEC, REQUESTS);
    open_as(getenv("TWINFALL_REPLIES"), O_WRONLY | O_CLOEXEC, REPLIES);
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        syscall(SYS_dup3, descriptor, STANDARD_COPIES + descriptor, O_CLOEXEC);
    }
    unsetenv("LD_PRELOAD");
    putenv(seed_variable);
    if (!getenv("TWINFALL_FORK")) {
        on_exit(end_case, NULL);
        save_memory();
        is_in_process = 1;
    }
    serve(arguments[0]);
}
