// The tests' harness. Tests include the generated trials.h, which turns each call of kke into a trial: the first time
// that a line runs, its call is made with every part of every argument spoilt in turn. Each of those must be refused
// with the right status, and change nothing. The call is then made as it was written, and must succeed.

#ifndef TRIAL_H
#define TRIAL_H

#include <kke.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TRIAL_TEXT(line) #line
#define TRIAL_LINE(line) TRIAL_TEXT(line)
#define TRIAL_SITE __FILE__ ":" TRIAL_LINE(__LINE__)

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EXPECT(condition) ((condition) ? (void)0 : trial_fail(TRIAL_SITE, #condition))
#define EXPECT_NEAR(value, wanted, margin) trial_near(TRIAL_SITE, value, wanted, margin)
// The call, as it is written, must fail with this status and a message that holds these words.
#define REFUSED(status, words, call) (trial_is_paused = true, trial_refused(TRIAL_SITE, call, status, words))

typedef struct {
    const char *function;
    // How many times it was tried with bad arguments and then succeeded.
    unsigned trials;
} Coverage;

typedef struct Trial Trial;
typedef unsigned Rules;
enum { OPTIONAL = 1, UNBOUNDED = 2, LENIENT = 4 };

extern Coverage trial_coverage[];
extern bool trial_is_paused;

// With `extremes`, trials also pass huge, tiny and zero numbers, each in a process of its own. Those may succeed, but
// must not panic, crash or hang.
void trial_start(bool extremes);
// Fails unless every function has been tried, and every object destroyed.
void trial_finish(void);

void trial_fail(const char *site, const char *what);
void trial_near(const char *site, float value, float wanted, float margin);
void trial_refused(const char *site, KkeStatus got, KkeStatus wanted, const char *words);
KkeStatus trial_run(const char *site, Coverage *coverage, KkeStatus (*call)(void *), void (*spoil)(Trial *, void *),
                    void *arguments);

void spoil_f32(Trial *trial, const char *label, float *value, Rules rules);
void spoil_integer(Trial *trial, const char *label, void *value);
void spoil_flag(Trial *trial, const char *label, bool *value);
void spoil_choice(Trial *trial, const char *label, uint32_t *value, uint32_t count);
void spoil_size(Trial *trial, const char *label, uint32_t *size);
void spoil_pointer(Trial *trial, const char *label, void *pointer);
void spoil_text(Trial *trial, const char *label, const char **text, Rules rules);
void spoil_object(Trial *trial, const char *label, const char *type, uint32_t *id, Rules rules);
void spoil_handle(Trial *trial, const char *label, const char *world_type, uint32_t *world, uint32_t *index,
                  uint32_t *generation, Rules rules);

#endif
