-- What --on-event has yet to deliver. A row is written with the change that causes it.
CREATE TABLE notices (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    event    TEXT NOT NULL,
    subject  TEXT NOT NULL,    -- The profile or the run that it is about.
    rank     INTEGER NOT NULL, -- The lowest goes first.
    summary  TEXT NOT NULL,
    data     TEXT NOT NULL,    -- JSON.
    failures INTEGER NOT NULL DEFAULT 0,
    due_ms   INTEGER NOT NULL DEFAULT 0 -- Monotonic, so each start clears it.
) STRICT;
CREATE INDEX notices_in_turn ON notices (rank, due_ms);
CREATE INDEX notices_by_subject ON notices (subject);

-- The images that trials have flashed, each until an image is flashed there on purpose.
CREATE TABLE trial_images (
    run   INTEGER PRIMARY KEY REFERENCES runs,
    unit  TEXT NOT NULL,
    link  TEXT NOT NULL,
    facts TEXT NOT NULL -- Lines of KEY=VALUE. With none, it may be any image.
) STRICT;
INSERT INTO trial_images
SELECT max(id), unit, coalesce((SELECT link FROM units WHERE name = unit), ''), ''
FROM runs WHERE trial AND flash <> '' AND attempts AND id > (
    SELECT coalesce(max(id), 0) FROM runs AS later
    WHERE unit = runs.unit AND NOT trial AND flash <> '' AND status IN ('done', 'rejected'))
GROUP BY unit;

-- What boards have stated in runs that were no trials. A trial of such an image taints no other unit.
CREATE TABLE trusted_images (facts TEXT PRIMARY KEY) STRICT;
INSERT INTO trusted_images SELECT DISTINCT facts FROM builds;

-- Runs up to this id that have its name were of an earlier token.
ALTER TABLE tokens ADD COLUMN added_after_run INTEGER NOT NULL DEFAULT 0;

-- Of a unit's open runs, one is not `behind`. When it ends, the oldest takes its place, trials last.
DROP TRIGGER run_joins_queue;
DROP TRIGGER run_leaves_queue;
DROP INDEX runs_startable;
CREATE INDEX runs_startable ON runs (trial) WHERE status = 'queued' AND NOT behind;
CREATE INDEX runs_in_turn ON runs (unit, behind, trial) WHERE finished_s = 0 OR release_owed;

CREATE TRIGGER run_joins_queue AFTER INSERT ON runs WHEN new.unit <> '' BEGIN
    UPDATE runs SET behind = 1 WHERE NOT new.trial AND status = 'queued' AND NOT release_owed
    AND id = (SELECT id FROM runs INDEXED BY runs_in_turn WHERE unit = new.unit AND behind = 0
              AND trial = 1 AND (finished_s = 0 OR release_owed));
    UPDATE runs SET behind = 1 WHERE id = new.id AND EXISTS (
        SELECT 1 FROM runs INDEXED BY runs_in_turn
        WHERE unit = new.unit AND behind = 0 AND id <> new.id AND (finished_s = 0 OR release_owed));
END;
CREATE TRIGGER run_leaves_queue AFTER UPDATE OF finished_s, release_owed ON runs BEGIN
    UPDATE runs SET behind = 0 WHERE behind AND id = (
        SELECT id FROM runs INDEXED BY runs_in_turn
        WHERE unit = new.unit AND (finished_s = 0 OR release_owed) ORDER BY behind, trial, id);
END;

-- The latest verdict of a run's gate, with its baselines and limits.
CREATE TABLE gates (
    run     INTEGER PRIMARY KEY REFERENCES runs,
    outcome TEXT NOT NULL,
    report  TEXT NOT NULL -- JSON.
) STRICT;

-- An import can be of several boards, so the filter by board reads its results.
DROP INDEX runs_by_board;
