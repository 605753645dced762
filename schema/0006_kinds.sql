-- The kinds of daemon/base/kinds.c. Earlier runs get theirs by the words of the releases before.
ALTER TABLE runs ADD COLUMN error_kind TEXT NOT NULL DEFAULT 'other';
ALTER TABLE warnings ADD COLUMN kind TEXT NOT NULL DEFAULT 'other';

CREATE TEMP TABLE wordings (pattern TEXT, kind TEXT); -- The first that matches counts.
INSERT INTO wordings VALUES
    ('the acquire hook *', 'acquire_hook'),
    ('the flash hook *', 'flash_hook'),
    ('the reset hook *', 'reset_hook'),
    ('the release hook *', 'release_hook'),
    ('an earlier attempt *', 'retried'),
    ('[0-9]* replies lost samples *', 'samples_retaken'),
    ('the figures cover every sample*', 'samples_cut'),
    ('the link closed*: the command *', 'command'),
    ('the link closed* went away *', 'port'),
    ('the link closed*', 'server'),
    ('cannot connect *', 'server'),
    ('cannot open *Permission denied*', 'port_denied'),
    ('cannot open *', 'port'),
    ('no device *', 'port'),
    ('/* is busy: *', 'port_busy'),
    ('the board is silent*', 'silent'),
    ('the board sends garbage*', 'garbage'),
    ('the board runs other firmware*', 'other_firmware'),
    ('the board does not run the image *', 'wrong_image'),
    ('the wrong board answers*', 'wrong_board'),
    ('the * in mid-run*', 'board_stopped'),
    ('the daemon *stopped*', 'daemon_stopped'),
    ('the result could not be stored*', 'not_stored'),
    ('cancelled*', 'cancelled');

UPDATE runs SET error_kind = coalesce(
    (SELECT kind FROM wordings WHERE error GLOB pattern ORDER BY rowid), 'other')
WHERE error <> '' AND status NOT IN ('done', 'rejected');
UPDATE warnings SET kind = coalesce(
    (SELECT kind FROM wordings WHERE text GLOB pattern ORDER BY rowid), 'other');
DROP TABLE wordings;
