-- What a lab needs to be shared: tokens, trials, retractions, uploaded images and schedules.

CREATE TABLE tokens (
    name      TEXT PRIMARY KEY,
    role      TEXT NOT NULL,
    sha256    BLOB NOT NULL, -- Of the secret, which is not kept.
    created_s INTEGER NOT NULL
) STRICT;

ALTER TABLE units ADD COLUMN calibrate_every_s INTEGER NOT NULL DEFAULT 0;
ALTER TABLE units ADD COLUMN probe TEXT NOT NULL DEFAULT '';
ALTER TABLE units ADD COLUMN allow_upload INTEGER NOT NULL DEFAULT 0;
-- Runs up to this id that have its name were of an earlier unit.
ALTER TABLE units ADD COLUMN added_after_run INTEGER NOT NULL DEFAULT 0;

ALTER TABLE runs ADD COLUMN requested_by TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN trial INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN retracted_s INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN retracted_by TEXT NOT NULL DEFAULT '';
-- If these are set, `flash` is the daemon's own copy of an image, which goes when the run ends.
ALTER TABLE runs ADD COLUMN upload_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN upload_sha256 TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_for_schedule ON runs (unit, kind) WHERE NOT trial;

-- A verification that did not pass says why, as lists show no results.
UPDATE runs SET error = coalesce((SELECT json_extract(body, '$.reason') FROM results
    WHERE run = runs.id AND json_valid(body) AND json_extract(body, '$.status') = 'rejected'), '')
WHERE kind = 'verify' AND status = 'done';

-- Checksums (checksum.h). Older samples and files get none: there may be gigabytes of them.
ALTER TABLE profiles ADD COLUMN crc32 INTEGER;
ALTER TABLE results ADD COLUMN crc32 INTEGER;
ALTER TABLE series ADD COLUMN crc32 INTEGER;
ALTER TABLE chunks ADD COLUMN crc32 INTEGER;
UPDATE profiles SET crc32 = crc32(body);
UPDATE results SET crc32 = crc32(body);

-- A run is `behind` while an older one of its unit is open, so the next to start is one look-up.
ALTER TABLE runs ADD COLUMN behind INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET behind = 1 WHERE status = 'queued' AND id > (
    SELECT min(id) FROM runs AS older WHERE unit = runs.unit AND (finished_s = 0 OR release_owed));
CREATE INDEX runs_startable ON runs (id) WHERE status = 'queued' AND NOT behind;

CREATE TRIGGER run_joins_queue AFTER INSERT ON runs WHEN new.unit <> '' BEGIN
    UPDATE runs SET behind = 1 WHERE id = new.id AND id > (
        SELECT min(id) FROM runs INDEXED BY runs_open
        WHERE unit = new.unit AND (finished_s = 0 OR release_owed));
END;
CREATE TRIGGER run_leaves_queue AFTER UPDATE OF finished_s, release_owed ON runs BEGIN
    UPDATE runs SET behind = 0 WHERE behind AND id = (
        SELECT min(id) FROM runs INDEXED BY runs_open
        WHERE unit = new.unit AND (finished_s = 0 OR release_owed));
END;
