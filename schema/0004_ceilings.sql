-- The evidence is folded as it comes, so that a verdict reads a few rows however much there is.
-- A "line" is a board, clock, build and origin. The first four tables are made from the results
-- that `evidence` lists. To have them made again, a migration sets `folded` to 0.

-- For the profiles of one status: the least that is too much to take off, in each way to wait.
CREATE TABLE ceilings (
    board  TEXT NOT NULL,
    clock  TEXT NOT NULL,
    build  TEXT NOT NULL,
    origin TEXT NOT NULL,
    status TEXT NOT NULL,
    way    TEXT NOT NULL, -- A key of the profile's ceiling_ns.
    ns     INTEGER NOT NULL,
    cause  TEXT NOT NULL,
    by_overhead INTEGER NOT NULL, -- The cause is a smaller overhead, and no early timer.
    crc32  INTEGER NOT NULL, -- Of ns.
    PRIMARY KEY (board, clock, build, origin, status, way)
) STRICT, WITHOUT ROWID;

-- The faults of the service itself that no calibration has ended yet.
CREATE TABLE faults (
    board    TEXT NOT NULL,
    clock    TEXT NOT NULL,
    build    TEXT NOT NULL,
    origin   TEXT NOT NULL,
    status   TEXT NOT NULL,
    result   INTEGER NOT NULL REFERENCES evidence,
    lab      TEXT NOT NULL,    -- If it came in an export: that lab,
    revision INTEGER NOT NULL, -- and the revision there.
    cause    TEXT NOT NULL,
    PRIMARY KEY (board, clock, build, origin, status, result)
) STRICT, WITHOUT ROWID;

-- Each unit's overheads, to tell a drift by. The least integer stands for "not measured".
CREATE TABLE watches (
    board             TEXT NOT NULL,
    clock             TEXT NOT NULL,
    build             TEXT NOT NULL,
    origin            TEXT NOT NULL,
    unit              TEXT NOT NULL,
    status            TEXT NOT NULL,
    result            INTEGER NOT NULL REFERENCES evidence, -- The latest.
    baseline_set_ns   INTEGER NOT NULL,
    baseline_sleep_ns INTEGER NOT NULL,
    latest_set_ns     INTEGER NOT NULL,
    latest_sleep_ns   INTEGER NOT NULL,
    suspect           INTEGER NOT NULL, -- It has drifted, or has no baseline to show otherwise.
    accepted          INTEGER NOT NULL, -- A verification accepted since its last calibration, or 0.
    PRIMARY KEY (board, clock, build, origin, unit, status)
) STRICT, WITHOUT ROWID;
CREATE INDEX watches_suspect ON watches (board, clock, build, origin) WHERE suspect;
CREATE INDEX watches_accepted ON watches (board, clock, build, origin) WHERE accepted;

-- The latest calibration of each unit: what the next revision is pooled from.
DROP TABLE pool;
CREATE TABLE pool (
    id       INTEGER PRIMARY KEY,
    board    TEXT NOT NULL,
    clock    TEXT NOT NULL,
    build    TEXT NOT NULL,
    origin   TEXT NOT NULL,
    status   TEXT NOT NULL,
    unit     TEXT NOT NULL REFERENCES units ON DELETE CASCADE,
    result   INTEGER NOT NULL REFERENCES evidence,
    measured INTEGER NOT NULL,
    detail   INTEGER NOT NULL, -- It has alerts or a survey.
    UNIQUE (unit, board, clock, build, origin, status)
) STRICT;
CREATE INDEX pool_by_detail ON pool (board, clock, build, origin, status, detail, result);

-- Until now a fault kept each revision unsafe that was not made after its end. Those stay so.
ALTER TABLE profiles ADD COLUMN fault_run INTEGER NOT NULL DEFAULT 0;
WITH fault AS MATERIALIZED (
    SELECT evidence.*, (
        SELECT min(later.result) FROM evidence AS later
        WHERE (later.board, later.clock, later.build, later.origin, later.unit, later.present) =
              (evidence.board, evidence.clock, evidence.build, evidence.origin, evidence.unit,
               evidence.present)
        AND later.counts AND later.derived AND later.status = 'verified'
        AND later.measured > evidence.measured) AS ended_by
    FROM evidence JOIN results ON id = result
    WHERE counts AND status = 'rejected' AND json_extract(body, '$.verification.service_fault'))
UPDATE profiles SET fault_run = fault.run FROM fault
WHERE (fault.board, fault.clock, fault.build, fault.origin) =
      (profiles.board, profiles.clock, profiles.build, profiles.origin)
AND (fault.result > as_of OR (coalesce(ended_by > as_of, 1) AND (present OR gone_at >= as_of)))
-- An unverified profile's own calibration ended a fault too.
AND NOT (profiles.status = 'unverified' AND fault.result < as_of AND EXISTS (
    SELECT 1 FROM sources JOIN runs ON runs.id = sources.run
    WHERE profile = profiles.id AND runs.unit = fault.unit AND runs.id > fault.run));

ALTER TABLE profiles DROP COLUMN as_of;
DROP TABLE derived_layout;
DROP INDEX evidence_in_order;
ALTER TABLE evidence DROP COLUMN gone_at;
ALTER TABLE evidence DROP COLUMN figures;
ALTER TABLE evidence DROP COLUMN crc32;
-- From here on, `counts` means only that it is not retracted.
ALTER TABLE evidence ADD COLUMN folded INTEGER NOT NULL DEFAULT 0;
CREATE INDEX evidence_by_line ON evidence (board, clock, build, origin);
CREATE INDEX evidence_unfolded ON evidence (result) WHERE NOT folded;

-- Another lab's export is evidence too, of no unit.
INSERT INTO evidence (result, board, clock, build, origin, run, unit, present, measured, derived,
                      status)
SELECT results.id, json_extract(body, '$.board'), json_extract(body, '$.clock'),
       json_extract(body, '$.build.id'), json_extract(body, '$.origin'), run, '', 0, results.id, 1,
       json_extract(body, '$.status')
FROM runs JOIN results ON run = runs.id
WHERE kind = 'import' AND NOT paired_run AND json_valid(body)
AND json_extract(body, '$.source.lab') <> '';

-- It was retracted with all its unit's runs, and comes back with them.
ALTER TABLE runs ADD COLUMN retracted_with_unit INTEGER NOT NULL DEFAULT 0;
