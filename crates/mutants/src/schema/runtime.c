/* The probes of a schema in C or C++. See schema/mod.rs for the seed, and trace.rs for the notes.
 *
 * This is pasted into a contestant's source, after macros that may redefine `int` or any short name.
 * It includes no header, since the source may have globals called `time` or `index`. */

#ifndef TWINFALL_MARKS
#define TWINFALL_MARKS 64
#endif
#define TWINFALL_QUOTE(twinfall_word) #twinfall_word
#define TWINFALL_TEXT(twinfall_word) TWINFALL_QUOTE(twinfall_word)
#define TWINFALL_SYMBOL(twinfall_name) __asm__(TWINFALL_TEXT(__USER_LABEL_PREFIX__) twinfall_name)

extern const char *twinfall_getenv(const char *) TWINFALL_SYMBOL("getenv");
extern long twinfall_atol(const char *) TWINFALL_SYMBOL("atol");
extern signed twinfall_dprintf(signed, const char *, ...) TWINFALL_SYMBOL("dprintf");
extern void twinfall_exit(signed) TWINFALL_SYMBOL("_Exit");

static long twinfall_site, twinfall_mutant, twinfall_budget;
static long twinfall_steps, twinfall_power, twinfall_next_check;
static char twinfall_noted[TWINFALL_MARKS];

static signed twinfall_note(long twinfall_number) {
    if (twinfall_site < 0 && !twinfall_noted[twinfall_number]) {
        twinfall_noted[twinfall_number] = 1;
        twinfall_dprintf(1, "\1\2%ld\3", twinfall_number);
    }
    return 1;
}

/* Runs at the first step, and whenever the steps have doubled. */
static void twinfall_check(void) {
    if (twinfall_next_check == 0) {
        long twinfall_seed = twinfall_atol(twinfall_getenv("TWINFALL_SEED"));
        twinfall_budget = twinfall_seed % 64;
        twinfall_mutant = twinfall_seed / 64 % 4096;
        twinfall_site = twinfall_seed / 64 / 4096 - 1;
        twinfall_power = 9;
    }
    if (++twinfall_power > twinfall_budget) {
        twinfall_exit(98);
    }
    twinfall_next_check = 1L << twinfall_power;
    twinfall_note(twinfall_power);
}

/* Counts a step, and says whether the mutant is at this site. */
__attribute__((unused)) static signed twinfall_at(long twinfall_here) {
    if (++twinfall_steps > twinfall_next_check) {
        twinfall_check();
    }
    if (twinfall_site < 0) {
        twinfall_note(64 + 3 * twinfall_here);
    }
    return twinfall_site == twinfall_here;
}
