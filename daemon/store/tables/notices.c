#include "catalog.h"

#include <string.h>

#include "sql.h"

void tare_db_notice_add(struct tare_db *db, const struct tare_notice *notice)
{
    if (!notice->data && !db->failure.status)
        tare_fail_memory(&db->failure);
    tare_sql_exec(db, "UPDATE notices SET due_ms = 0 WHERE subject = ?",
                  VALUES(TEXT(notice->subject)));
    tare_sql_exec(
        db, "INSERT INTO notices (event, subject, rank, summary, data) VALUES (?, ?, ?, ?, ?)",
        VALUES(TEXT(notice->event), TEXT(notice->subject), INT(notice->rank), TEXT(notice->summary),
               TEXT(notice->data)));
}

enum tare_status tare_db_notice_next(struct tare_db *db, int64_t now_ms, struct tare_notice *notice,
                                     int64_t *after_ms, struct tare_error *err)
{
    *notice = (struct tare_notice){0};
    struct tare_row row =
        tare_sql_query(db,
                       "SELECT id, event, subject, summary, failures,"
                       " json_object('event', event, 'id', id, 'text', summary, 'data', json(data))"
                       " FROM notices WHERE due_ms <= ? ORDER BY rank, due_ms, id",
                       VALUES(INT(now_ms)));
    if (!tare_row_next(&row)) {
        *after_ms = tare_sql_int(db, "SELECT coalesce(min(due_ms) - ?, -1) FROM notices",
                                 VALUES(INT(now_ms)));
        return tare_sql_status(db, err);
    }
    notice->id = tare_row_int(&row);
    TARE_ROW_COPY(&row, notice->event);
    TARE_ROW_COPY(&row, notice->subject);
    TARE_ROW_COPY(&row, notice->summary);
    notice->failures = tare_row_int(&row);
    notice->data = strdup(tare_row_text(&row));
    return notice->data ? TARE_OK : tare_fail_memory(err);
}

void tare_db_notice_delivered(struct tare_db *db, int64_t id)
{
    tare_sql_exec(db, "DELETE FROM notices WHERE id = ?", VALUES(INT(id)));
}

/* Earlier notices of its subject fall due with it, so that after an outage the latest comes last.
 */
void tare_db_notice_failed(struct tare_db *db, const struct tare_notice *notice, int64_t due_ms)
{
    tare_sql_exec(db,
                  "UPDATE notices SET due_ms = ?3, failures = failures + (id = ?1)"
                  " WHERE subject = ?2 AND id <= ?1",
                  VALUES(INT(notice->id), TEXT(notice->subject), INT(due_ms)));
}

void tare_db_notices_recover(struct tare_db *db)
{
    tare_sql_exec(db, "UPDATE notices SET due_ms = 0 WHERE due_ms", NULL);
}
