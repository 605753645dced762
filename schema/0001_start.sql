-- Times are Unix time. An empty text, or a 0, stands for "none" or "not yet".

CREATE TABLE units (
    name           TEXT PRIMARY KEY,
    link           TEXT NOT NULL,
    board          TEXT NOT NULL,
    baud           INTEGER NOT NULL,
    origin         TEXT NOT NULL,
    dialect        TEXT NOT NULL,
    hook_acquire   TEXT NOT NULL,
    hook_flash     TEXT NOT NULL,
    hook_reset     TEXT NOT NULL,
    hook_release   TEXT NOT NULL,
    hook_timeout_s INTEGER NOT NULL,
    verify_every_s INTEGER NOT NULL
) STRICT;

-- The runs that have not ended are the queue. A run outlives its unit.
CREATE TABLE runs (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    kind               TEXT NOT NULL,
    status             TEXT NOT NULL DEFAULT 'queued',
    unit               TEXT NOT NULL,
    board              TEXT NOT NULL,
    build              TEXT NOT NULL DEFAULT '',
    origin             TEXT NOT NULL,
    clock              TEXT NOT NULL,
    quick              INTEGER NOT NULL,
    marker             INTEGER NOT NULL,
    scheduled          INTEGER NOT NULL,
    rate_seconds       INTEGER NOT NULL,
    adjust_given       INTEGER NOT NULL,
    adjust_set         INTEGER NOT NULL,
    adjust_sleep       INTEGER NOT NULL,
    adjust_clock_start INTEGER NOT NULL,
    flash              TEXT NOT NULL,
    name               TEXT NOT NULL,
    paired_run         INTEGER NOT NULL,
    created_s          INTEGER NOT NULL,
    started_s          INTEGER NOT NULL DEFAULT 0,
    finished_s         INTEGER NOT NULL DEFAULT 0,
    attempts           INTEGER NOT NULL DEFAULT 0,
    error              TEXT NOT NULL DEFAULT '',
    samples_pruned     INTEGER NOT NULL DEFAULT 0,
    due_ms             INTEGER NOT NULL DEFAULT 0,
    release_owed       INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX runs_by_unit ON runs (unit);
CREATE INDEX runs_by_board ON runs (board);
CREATE INDEX runs_by_status ON runs (status);
CREATE INDEX runs_open ON runs (unit) WHERE finished_s = 0 OR release_owed;
CREATE INDEX runs_with_samples ON runs (finished_s) WHERE NOT samples_pruned;

CREATE TABLE logs (
    run  INTEGER PRIMARY KEY REFERENCES runs,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE warnings (
    run  INTEGER NOT NULL REFERENCES runs,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX warnings_by_run ON warnings (run);

-- A long series takes several rows. A sample is two little-endian int64: request_ns, late_ns.
CREATE TABLE series (
    run                INTEGER NOT NULL REFERENCES runs,
    position           INTEGER NOT NULL,
    continued          INTEGER NOT NULL, -- It goes on from the row before.
    clock              TEXT NOT NULL,
    stage              TEXT NOT NULL,
    metric             TEXT NOT NULL,
    condition          TEXT NOT NULL,
    adjust_set         INTEGER NOT NULL,
    adjust_sleep       INTEGER NOT NULL,
    adjust_clock_start INTEGER NOT NULL,
    samples            BLOB NOT NULL,
    PRIMARY KEY (run, position)
) STRICT;

-- What one run alone found about one clock, in the shape of profile.schema.json.
CREATE TABLE results (
    id   INTEGER PRIMARY KEY,
    run  INTEGER NOT NULL REFERENCES runs,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX results_by_run ON results (run);

-- An imported file. It is written in many transactions and gets its run in the last, so one
-- without a run is left over from an import that did not finish.
CREATE TABLE originals (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    run      INTEGER UNIQUE REFERENCES runs,
    identity TEXT UNIQUE, -- A digest of the bytes and of how they were read.
    size     INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE chunks (
    original INTEGER NOT NULL REFERENCES originals ON DELETE CASCADE,
    start    INTEGER NOT NULL,
    bytes    BLOB NOT NULL,
    PRIMARY KEY (original, start)
) STRICT;

-- Only `pinned` ever changes.
CREATE TABLE profiles (
    id       INTEGER PRIMARY KEY,
    board    TEXT NOT NULL,
    clock    TEXT NOT NULL,
    revision INTEGER NOT NULL,
    build    TEXT NOT NULL,
    origin   TEXT NOT NULL,
    status   TEXT NOT NULL,
    pinned   INTEGER NOT NULL DEFAULT 0,
    body     TEXT NOT NULL,
    UNIQUE (board, clock, revision)
) STRICT;
CREATE INDEX profiles_by_merit ON profiles (board, clock, build, origin, status, revision);
CREATE UNIQUE INDEX profiles_pinned ON profiles (board, clock, build) WHERE pinned;

-- The runs behind a profile.
CREATE TABLE sources (
    profile INTEGER NOT NULL REFERENCES profiles,
    run     INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (profile, run)
) STRICT, WITHOUT ROWID;

-- `best` is the profile that merit chooses; `current` is the same unless another is pinned.
CREATE TABLE heads (
    board   TEXT NOT NULL,
    clock   TEXT NOT NULL,
    build   TEXT NOT NULL,
    origin  TEXT NOT NULL,
    best    INTEGER NOT NULL REFERENCES profiles,
    current INTEGER NOT NULL REFERENCES profiles,
    PRIMARY KEY (board, clock, build, origin)
) STRICT, WITHOUT ROWID;

-- The latest result of each unit: what the next revision is pooled from.
CREATE TABLE pool (
    board  TEXT NOT NULL,
    clock  TEXT NOT NULL,
    build  TEXT NOT NULL,
    origin TEXT NOT NULL,
    status TEXT NOT NULL,
    unit   TEXT NOT NULL REFERENCES units ON DELETE CASCADE,
    result INTEGER NOT NULL REFERENCES results,
    PRIMARY KEY (board, clock, build, origin, status, unit)
) STRICT, WITHOUT ROWID;
CREATE INDEX pool_by_unit ON pool (unit);

-- What each unit has found wrong with a profile. Its health is the worst of these.
CREATE TABLE verdicts (
    profile INTEGER NOT NULL REFERENCES profiles,
    unit    TEXT NOT NULL,
    health  TEXT NOT NULL,
    reason  TEXT NOT NULL,
    PRIMARY KEY (profile, unit)
) STRICT, WITHOUT ROWID;
