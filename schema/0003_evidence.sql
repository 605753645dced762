-- Health is worked out from each unit's results, and no longer stored.

-- A result of a unit, as the verdict reads it. `figures` and pool.figures only save decoding the
-- result: the daemon fills them in whenever `derived_layout` is not its own.
CREATE TABLE evidence (
    result      INTEGER PRIMARY KEY,
    board       TEXT NOT NULL,
    clock       TEXT NOT NULL,
    build       TEXT NOT NULL,
    origin      TEXT NOT NULL,
    run         INTEGER NOT NULL REFERENCES runs,
    unit        TEXT NOT NULL,
    present     INTEGER NOT NULL, -- That unit is still in the lab, as this board and origin.
    gone_at     INTEGER NOT NULL DEFAULT 0, -- If not: the last result before it left.
    measured    INTEGER NOT NULL, -- `result`; for a capture, that of the marker run.
    derived     INTEGER NOT NULL, -- It is no mere verification.
    status      TEXT NOT NULL,
    counts      INTEGER NOT NULL DEFAULT 1, -- Not retracted, nor a pass that a later one repeats.
    accepted_s  INTEGER NOT NULL DEFAULT 0,
    accepted_by TEXT NOT NULL DEFAULT '',
    figures     BLOB NOT NULL DEFAULT x'',
    crc32       INTEGER
) STRICT;
CREATE INDEX evidence_in_order
    ON evidence (board, clock, build, origin, unit, present, measured) WHERE counts;
CREATE INDEX evidence_accepted
    ON evidence (board, clock, build, origin, accepted_s) WHERE accepted_by <> '';
CREATE INDEX evidence_by_unit ON evidence (unit, board, clock, build, origin, counts);

CREATE TABLE derived_layout (layout BLOB NOT NULL) STRICT;

ALTER TABLE pool ADD COLUMN measured INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pool ADD COLUMN detail INTEGER NOT NULL DEFAULT 0; -- It has alerts or a survey.
ALTER TABLE pool ADD COLUMN figures BLOB NOT NULL DEFAULT x'';
ALTER TABLE pool ADD COLUMN crc32 INTEGER;

-- The last result that there was when the profile was made.
ALTER TABLE profiles ADD COLUMN as_of INTEGER NOT NULL DEFAULT 0;
ALTER TABLE profiles ADD COLUMN pinned_by TEXT NOT NULL DEFAULT '';

INSERT INTO evidence (result, board, clock, build, origin, run, unit, present, measured, derived,
                      status)
SELECT results.id, json_extract(body, '$.board'), json_extract(body, '$.clock'),
       json_extract(body, '$.build.id'), json_extract(body, '$.origin'), own.id, taken.unit,
       EXISTS (SELECT 1 FROM units WHERE name = taken.unit
               AND units.board IN ('', json_extract(body, '$.board'))
               AND units.origin = json_extract(body, '$.origin')),
       iif(own.paired_run, (SELECT min(id) FROM results WHERE run = taken.id), results.id),
       own.kind <> 'verify', json_extract(body, '$.status')
FROM results JOIN runs AS own ON own.id = results.run
JOIN runs AS taken ON taken.id = iif(own.paired_run, own.paired_run, own.id)
WHERE taken.unit <> '' AND NOT own.trial AND json_valid(body);

UPDATE pool SET measured = coalesce((SELECT measured FROM evidence WHERE result = pool.result), 0);
UPDATE profiles SET as_of = coalesce((SELECT max(results.id) FROM sources JOIN results USING (run)
                                      WHERE profile = profiles.id), 0);
-- Until now, to calibrate a unit was to accept its overhead.
UPDATE evidence SET accepted_s = (SELECT finished_s FROM runs WHERE id = run)
WHERE result IN (SELECT max(result) FROM evidence JOIN runs ON id = run
                 WHERE kind = 'calibrate' AND evidence.status <> 'rejected'
                 GROUP BY evidence.unit, evidence.board, evidence.clock, evidence.build,
                          evidence.origin);

DROP TABLE verdicts;

-- Each set of facts that a build has stated, as lines of KEY=VALUE, to find builds by.
CREATE TABLE builds (
    board TEXT NOT NULL,
    build TEXT NOT NULL,
    facts TEXT NOT NULL,
    PRIMARY KEY (board, build, facts)
) STRICT, WITHOUT ROWID;
CREATE VIEW stated_facts AS
SELECT id, board, build, (SELECT group_concat(key || '=' || value, char(10))
                          FROM json_each(body, '$.build.facts')) AS facts
FROM profiles WHERE json_valid(body);
INSERT OR IGNORE INTO builds SELECT board, build, facts FROM stated_facts;
CREATE TRIGGER profile_states_facts AFTER INSERT ON profiles BEGIN
    INSERT OR IGNORE INTO builds SELECT board, build, facts FROM stated_facts WHERE id = new.id;
END;
