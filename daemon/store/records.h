/* Units, runs and tokens, as the store keeps them. Plain data: copy them by assignment. */
#ifndef TARE_RECORDS_H
#define TARE_RECORDS_H

#include "profile.h"

#include "kinds.h"

#define TARE_COMMAND_SIZE 2048 /* A link, a hook or a path. */
#define TARE_CALLER_SIZE 72    /* Who asked: "token:NAME", "token-file", "user:NAME", "schedule". */

enum tare_hook {
    TARE_HOOK_ACQUIRE,
    TARE_HOOK_FLASH,
    TARE_HOOK_RESET,
    TARE_HOOK_RELEASE,
    TARE_HOOKS
};

enum tare_run_kind {
    TARE_RUN_CALIBRATE,
    TARE_RUN_VERIFY,
    TARE_RUN_IMPORT
};

enum tare_run_status {
    TARE_RUN_QUEUED,
    TARE_RUN_RUNNING,
    TARE_RUN_DONE,
    TARE_RUN_FAILED,
    TARE_RUN_REJECTED,
    TARE_RUN_CANCELLED,
    TARE_RUN_STATUSES
};

struct tare_unit {
    char name[TARE_NAME_SIZE];
    char link[TARE_COMMAND_SIZE];
    char board[TARE_NAME_SIZE]; /* Empty until it is given, or a run finds it out. */
    uint32_t baud;              /* 0: the dialect's default. */
    enum tare_origin origin;
    char dialect[TARE_LABEL_SIZE];              /* "tare" or "riot" */
    char hooks[TARE_HOOKS][TARE_COMMAND_SIZE];  /* Shell commands; empty for none. */
    uint32_t hook_timeout_s;                    /* Never 0. */
    uint32_t verify_every_s, calibrate_every_s; /* 0: never. */
    char probe[TARE_COMMAND_SIZE]; /* The image that scheduled runs flash; empty for none. */
    bool allow_upload;             /* A token may flash an image of its own. */

    /* Filled in by the store. */
    bool queued, running;
    int64_t last_run; /* 0: none. */
};

/** What a run was asked to do. */
struct tare_run_request {
    char clock[TARE_NAME_SIZE];
    bool quick, marker;
    bool scheduled;
    bool trial; /* Its results change no profile and no health. */
    char by[TARE_CALLER_SIZE];
    uint32_t rate_seconds;
    bool adjust_given;
    struct tare_adjusts adjust;
    char flash[TARE_COMMAND_SIZE]; /* An image for the flash hook; empty for none. */
    char name[256];                /* Of the file that was imported or uploaded. */
    int64_t upload_bytes;          /* 0 unless `flash` is an uploaded image. */
    char upload_sha256[65];
    int64_t paired_run; /* The marker run that an imported capture is of, or 0. */
};

struct tare_run {
    int64_t id;
    enum tare_run_kind kind;
    enum tare_run_status status;
    char unit[TARE_NAME_SIZE];  /* Empty for an import. */
    char board[TARE_NAME_SIZE]; /* Empty if not known. */
    char build[16];             /* Empty until there is a result. */
    enum tare_origin origin;
    struct tare_run_request request;
    int64_t created_s, started_s, finished_s; /* Unix time; 0 until then. */
    uint32_t attempts;
    char error[512]; /* Why it failed; while it waits for a retry, why the last attempt did. */
    enum tare_kind error_kind;
    int64_t retracted_s; /* 0 unless it has no part in any profile. */
    char retracted_by[TARE_CALLER_SIZE];
    bool samples_pruned; /* Retention has taken its raw data. */
    char gate[8];        /* The outcome of its latest gate, or empty. */
};

enum tare_role {
    TARE_ROLE_TRIAL,
    TARE_ROLE_WRITE
};

struct tare_token {
    char name[TARE_NAME_SIZE];
    enum tare_role role;
    uint8_t sha256[32]; /* Of the secret. */
    int64_t created_s;
    int64_t added_after_run; /* Filled in by the store: the last run that there was then. */
};

struct tare_tokens {
    struct tare_token *items; /* From malloc. */
    size_t count;
};

extern const char *const tare_hook_names[TARE_HOOKS + 1]; /* Ends with NULL. */
extern const char *const tare_role_names[2], *const tare_run_kind_names[3];
extern const char *const tare_run_status_names[TARE_RUN_STATUSES];

#endif
