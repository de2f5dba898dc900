#define _POSIX_C_SOURCE 200809L

#include "trial.h"

#include <float.h>
#include <sys/wait.h>
#include <unistd.h>

#define ONLY(status) (1u << (status))

struct Trial {
    const char *site, *function;
    KkeStatus (*call)(void *);
    void *arguments;
    // The first pass over the arguments only finds the world, and counts the ids that name it.
    bool is_counting;
    KkeWorldId world;
    unsigned ids_of_world;
};

bool trial_is_paused;

static bool tries_extremes;
static unsigned long bad_calls, extreme_faults;
static uint32_t destroyed;
// Objects of two types, so that one is always of the wrong type.
static KkeClockId a_clock;
static KkeAssetsId some_assets;

void trial_fail(const char *site, const char *what) {
    fprintf(stderr, "%s: failed: %s\n    last error: %s\n", site, what, kke_last_error());
    exit(EXIT_FAILURE);
}

void trial_near(const char *site, float value, float wanted, float margin) {
    char what[96];
    snprintf(what, sizeof what, "%g is not within %g of %g", value, margin, wanted);
    if (!(fabsf(value - wanted) <= margin))
        trial_fail(site, what);
}

void trial_refused(const char *site, KkeStatus got, KkeStatus wanted, const char *words) {
    char what[160];
    snprintf(what, sizeof what, "status %u, where %u and \"%s\" were expected", got, wanted, words);
    trial_is_paused = false;
    if (got != wanted || !strstr(kke_last_error(), words))
        trial_fail(site, what);
}

void trial_start(bool extremes) {
    KkeAssetsId gone = {0};
    tries_extremes = extremes;
    // A forked process has none of its parent's threads.
    EXPECT(kke_set_thread_count(extremes ? 1 : 2) == KKE_OK);
    EXPECT(kke_clock_create(0.1f, 1, &a_clock) == KKE_OK && kke_assets_create(&some_assets) == KKE_OK);
    EXPECT(kke_assets_create(&gone) == KKE_OK && kke_assets_destroy(gone) == KKE_OK);
    destroyed = gone.value;
}

void trial_finish(void) {
    unsigned functions = 0, untried = 0;
    uint32_t objects = 1;
    for (const Coverage *entry = trial_coverage; entry->function; entry++, functions++) {
        if (!entry->trials) {
            untried++;
            fprintf(stderr, "no test calls %s\n", entry->function);
        }
    }
    EXPECT(untried == 0 && extreme_faults == 0);
    EXPECT(kke_clock_destroy(a_clock) == KKE_OK && kke_assets_destroy(some_assets) == KKE_OK);
    EXPECT(kke_get_object_count(&objects) == KKE_OK && objects == 0);
    printf("%u functions, and %lu calls with a bad argument\n", functions, bad_calls);
}

// Makes the call with `bytes` at `place` replaced by `bad`.
static void attempt(Trial *trial, const char *label, const char *how, void *place, const void *bad, size_t bytes,
                    unsigned statuses) {
    unsigned char good[sizeof(void *)];
    if (trial->is_counting)
        return;
    memcpy(good, place, bytes);
    memcpy(place, bad, bytes);
    KkeStatus status = trial->call(trial->arguments);
    memcpy(place, good, bytes);
    bad_calls++;

    bool is_named = status == KKE_OK || !strncmp(kke_last_error(), trial->function, strlen(trial->function));
    if (!(statuses & ONLY(status)) || !is_named) {
        char what[200];
        snprintf(what, sizeof what, "%s gave status %u when %s was %s", trial->function, status, label, how);
        trial_fail(trial->site, what);
    }
}

static void attempt_word(Trial *trial, const char *label, const char *how, uint32_t *place, uint32_t bad,
                         unsigned statuses) {
    attempt(trial, label, how, place, &bad, sizeof bad, statuses);
}

// Makes the call, and two steps after it, in a process that is then thrown away.
static void attempt_extreme(Trial *trial, const char *label, void *place, const void *word, double shown) {
    int outcome = 0;
    if (trial->is_counting || !tries_extremes)
        return;
    pid_t child = fork();
    EXPECT(child >= 0);
    if (child == 0) {
        alarm(60);
        memcpy(place, word, sizeof(uint32_t));
        KkeStatus status = trial->call(trial->arguments);
        for (int step = 0; step < 2 && status == KKE_OK && trial->world.value; step++)
            status = kke_world_step(trial->world, 1.0f / 60);
        _exit(status == KKE_ERROR_PANIC);
    }
    EXPECT(waitpid(child, &outcome, 0) == child);
    bad_calls++;
    if (outcome != 0) {
        extreme_faults++;
        fprintf(stderr, "%s: %s with %s = %g ended with %#x\n", trial->site, trial->function, label, shown, outcome);
    }
}

void spoil_f32(Trial *trial, const char *label, float *value, Rules rules) {
    const float extremes[] = {FLT_MAX, -FLT_MAX, 0, FLT_MIN}, not_finite[] = {NAN, INFINITY, -INFINITY};
    for (size_t at = 0; at < COUNT(extremes); at++)
        attempt_extreme(trial, label, value, &extremes[at], extremes[at]);
    for (size_t at = 0; at < COUNT(not_finite); at++) {
        if (rules & LENIENT || (rules & UNBOUNDED && isinf(not_finite[at])))
            attempt_extreme(trial, label, value, &not_finite[at], not_finite[at]);
        else
            attempt(trial, label, "not finite", value, &not_finite[at], sizeof *value, ONLY(KKE_ERROR_NOT_FINITE));
    }
}

void spoil_integer(Trial *trial, const char *label, void *value) {
    const uint32_t extremes[] = {0, INT32_MAX, UINT32_MAX};
    for (size_t at = 0; at < COUNT(extremes); at++)
        attempt_extreme(trial, label, value, &extremes[at], extremes[at]);
}

void spoil_flag(Trial *trial, const char *label, bool *value) {
    attempt(trial, label, "neither true nor false", value, "\x02", 1, ONLY(KKE_ERROR_INVALID));
}

void spoil_choice(Trial *trial, const char *label, uint32_t *value, uint32_t count) {
    attempt_word(trial, label, "past its last value", value, count, ONLY(KKE_ERROR_INVALID));
}

void spoil_size(Trial *trial, const char *label, uint32_t *size) {
    attempt_word(trial, label, "not initialised", size, 0, ONLY(KKE_ERROR_SIZE));
    attempt_word(trial, label, "of a newer release", size, *size + 8, ONLY(KKE_ERROR_SIZE));
}

void spoil_pointer(Trial *trial, const char *label, void *pointer) {
    const void *null = NULL;
    attempt(trial, label, "null", pointer, &null, sizeof null, ONLY(KKE_ERROR_NULL));
}

void spoil_text(Trial *trial, const char *label, const char **text, Rules rules) {
    const char *latin = "caf\xe9";
    attempt(trial, label, "not UTF-8", text, &latin, sizeof latin, ONLY(KKE_ERROR_INVALID));
    if (!(rules & OPTIONAL))
        spoil_pointer(trial, label, text);
}

// A lenient call asks whether an id is valid, and so it succeeds.
static unsigned unless_lenient(Rules rules, unsigned statuses) {
    return rules & LENIENT ? ONLY(KKE_OK) : statuses;
}

void spoil_object(Trial *trial, const char *label, const char *type, uint32_t *id, Rules rules) {
    bool is_world = !strcmp(type, "WorldId");
    if (trial->is_counting && is_world && *id) {
        trial->world.value = *id;
        trial->ids_of_world++;
    }

    // Beside other ids of its world, a bad one may be noticed by not being theirs.
    bool is_compared = is_world && (trial->ids_of_world > 1 || *id == 0);
    unsigned stale = ONLY(KKE_ERROR_STALE) | (is_compared ? ONLY(KKE_ERROR_FOREIGN) : 0);
    uint32_t other = strcmp(type, "ClockId") ? a_clock.value : some_assets.value;
    if (!(rules & OPTIONAL))
        attempt_word(trial, label, "null", id, 0, unless_lenient(rules, ONLY(KKE_ERROR_NULL)));
    attempt_word(trial, label, "destroyed", id, destroyed, unless_lenient(rules, stale));
    attempt_word(trial, label, "of another type", id, other, unless_lenient(rules, ONLY(KKE_ERROR_FOREIGN)));
}

void spoil_handle(Trial *trial, const char *label, const char *world_type, uint32_t *world, uint32_t *index,
                  uint32_t *generation, Rules rules) {
    unsigned stale = unless_lenient(rules, ONLY(KKE_ERROR_STALE));
    spoil_object(trial, label, world_type, world, rules);
    if (*world == 0 || trial->is_counting)
        return;
    attempt_word(trial, label, "stale", generation, *generation - 1, stale);
    attempt_word(trial, label, "never made", index, UINT32_MAX, stale);

    // In a clone, the same index and generation do name something.
    if (trial->ids_of_world > 1) {
        KkeWorldId clone = {0};
        EXPECT(kke_world_clone(trial->world, &clone) == KKE_OK);
        attempt_word(trial, label, "of another world", world, clone.value, ONLY(KKE_ERROR_FOREIGN));
        EXPECT(kke_world_destroy(clone) == KKE_OK);
    }
}

static uint64_t fingerprint(KkeWorldId world) {
    uint64_t hash = 0;
    uint32_t objects = 0;
    EXPECT(!world.value || kke_world_get_state_hash(world, &hash) == KKE_OK);
    EXPECT(kke_get_object_count(&objects) == KKE_OK);
    return hash + objects;
}

static bool is_first_visit(const char *site, const Coverage *coverage) {
    static struct {
        const char *site;
        const Coverage *coverage;
    } seen[4096];
    size_t at = 0;
    for (; seen[at].site; at++) {
        if (seen[at].site == site && seen[at].coverage == coverage)
            return false;
    }
    EXPECT(at + 1 < COUNT(seen));
    seen[at].site = site;
    seen[at].coverage = coverage;
    return true;
}

KkeStatus trial_run(const char *site, Coverage *coverage, KkeStatus (*call)(void *), void (*spoil)(Trial *, void *),
                    void *arguments) {
    if (trial_is_paused)
        return call(arguments);
    if (is_first_visit(site, coverage)) {
        Trial trial = {site, coverage->function, call, arguments, true, {0}, 0};
        spoil(&trial, arguments);
        uint64_t before = fingerprint(trial.world);
        trial.is_counting = false;
        spoil(&trial, arguments);
        if (fingerprint(trial.world) != before)
            trial_fail(site, "a call that was refused changed something");
        coverage->trials++;
    }
    if (call(arguments) != KKE_OK)
        trial_fail(site, coverage->function);
    return KKE_OK;
}
